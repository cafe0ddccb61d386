"""Referee whole rendered matches of Schnauz from the table's edge, answering each question truly.

    python -m benchmarks.matches [--count 3] [--first-seed 0] [--from-file] [--logs FOLDER]

Chromium plays the phone, and sends each film at its own speed.
"""

import argparse
from collections.abc import Callable
from contextlib import closing, nullcontext
from functools import cache
from pathlib import Path

from benchmarks.decoder import answer_truly
from benchmarks.filming import by_phone
from benchmarks.tally import line, tally
from datasets.films.library import whole_match
from datasets.games.truth import Truth
from kiebitz.session.camera.pipeline import Camera
from kiebitz.session.scorekeeper import Scorekeeper
from kiebitz.session.table import Table
from referee import Match, read_record
from vision.sources.source import Source, open_video


def _refereed(
    source: Source, start: Callable[[], object], true: Match, seconds: float, log: Path | None
) -> str:
    table = Table(Scorekeeper(Match(true.game, true.timeline.opening.players, true.rules)), print)

    @cache
    def begin() -> tuple[Truth, float]:
        """The truth by the table's clock, and the film's end."""
        start()
        timed = (entry for entry in true.timeline.entries if entry.time is not None)
        return Truth(true, {e.line: (e.time or 0) + table.now for e in timed}), table.now + seconds

    def answer() -> bool:
        if not camera.view:
            return True
        truth, end = begin()
        with table.changing():
            answer_truly(truth, follower, table.questions)
        return table.now < end

    with closing(Camera(table, source, log=log)) as camera:
        follower = camera.watcher.follower
        camera.run(answer)
        camera.write_all()
    counts = tally(begin()[0], table.match, not follower.asker.open_questions(), [])
    counts["questions"] = table.scorekeeper.announcer.questions_asked
    return f"{line(counts)}; lives lost {table.match.scores}, truly {true.scores}"


def referee(video: Path, is_by_phone: bool, logs: Path | None = None) -> str:
    true = read_record(video.with_suffix(".txt"))
    log = logs / f"{video.stem}.log" if logs else None
    with closing(open_video(video)) as file:
        seconds = file.seconds or 0
        with by_phone(video) if is_by_phone else nullcontext((file, tuple)) as (source, start):
            return f"{seconds:.0f} s: {_refereed(source, start, true, seconds, log)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=3)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--from-file", action="store_true", help="with no phone, at full speed")
    parser.add_argument("--logs", type=Path, help="a folder for the logs")
    given = parser.parse_args()
    for seed in range(given.first_seed, given.first_seed + given.count):
        result = referee(whole_match(seed), not given.from_file, given.logs)
        print(f"Rendered match {seed}, {result}", flush=True)


if __name__ == "__main__":
    main()
