"""How soon a long season answers: python -m benchmarks.season [GAMES]

The games are simulated, and lie in a temporary data folder. This needs Linux, where
XDG_DATA_HOME moves that folder.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from datetime import datetime, timedelta
from pathlib import Path
from random import Random
from statistics import median
from urllib.request import ProxyHandler, build_opener

from datasets.games import number_games, schnauz

_KIEBITZ = [sys.executable, "-m", "kiebitz"]
_RUNS = 5


def _write_games(folder: Path, count: int) -> None:
    """Whole games of all three kinds, and last a half one to resume."""
    folder.mkdir(parents=True)
    for number in range(count):
        rng, kind = Random(number), number % 3
        if kind == 2:
            record = number_games.kraak_de_code(rng, {}).record
        else:
            simulate = number_games.niet_twijfelen if kind else schnauz.simulate
            record = simulate(rng, 4, {}).record
        lines = record.splitlines()
        lines = lines[: len(lines) // 2] if number == count - 1 else lines
        started = datetime(2024, 1, 1) + timedelta(hours=8 * number)
        text = "\n".join([*lines, f"# started {started} lang=en", ""])
        (folder / f"{number:04}.txt").write_text(text, "utf-8")


def _seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def _report(name: str, work: Callable[[], object]) -> None:
    times = [_seconds(work) for _ in range(_RUNS)]
    print(f"{name}: {median(times):.2f} s (median of {_RUNS}; slowest {max(times):.2f} s)")


def _command(*words: str) -> Callable[[], object]:
    nowhere = subprocess.DEVNULL
    return lambda: subprocess.run(
        [*_KIEBITZ, *words], stdin=nowhere, stdout=nowhere, stderr=nowhere, check=True
    )


def _report_pages() -> None:
    pipe, browser = subprocess.PIPE, build_opener(ProxyHandler({}))
    with subprocess.Popen(_KIEBITZ, stdin=pipe, stdout=pipe, text=True) as server:
        try:
            assert server.stdout and (found := re.search(r"http://\S+", server.stdout.readline()))

            def route(name: str) -> Callable[[], object]:
                return lambda: json.load(browser.open(f"{found[0]}api/{name}"))

            _report("the start page's data", route("start"))
            _report("the season page's data", route("season"))
        finally:
            server.kill()


def main(count: int) -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ["XDG_DATA_HOME"] = os.environ["XDG_CONFIG_HOME"] = home
        _write_games(Path(home) / "kiebitz" / "games", count)
        print(
            f"{count} games; the first list builds the cache: {_seconds(_command('games')):.1f} s"
        )
        _report("kiebitz games, the whole command", _command("games"))
        resume = _command("resume", "--source", "none", "--mute", "--no-page")
        _report("kiebitz resume --no-page, the whole command", resume)
        _report_pages()


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)
