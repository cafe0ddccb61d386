"""How fast the rules are: python -m benchmarks.rules"""

import subprocess
import sys
import time
from random import Random
from statistics import median

from datasets.games import Simulated, number_games, schnauz
from referee import Match, parse_record


def _slowest_ruling(game: Simulated) -> float:
    match, slowest = Match(game.game, game.players, game.rules), 0.0
    for line in game.events:
        start = time.perf_counter()
        match.play(line).text()
        match.view.waiting.text()
        slowest = max(slowest, time.perf_counter() - start)
    return slowest


def rulings() -> None:
    games = {
        "Schnauz, 9 players": [schnauz.simulate(Random(n), 9, {}) for n in range(10)],
        "Niet twijfelen, 7 players": [
            number_games.niet_twijfelen(Random(n), 7, {}) for n in range(60)
        ],
        "Kraak de code": [number_games.kraak_de_code(Random(n), {}) for n in range(60)],
    }
    for title, some in games.items():
        _slowest_ruling(some[0])
        events = sum(len(game.events) for game in some)
        print(
            f"{title}: slowest of {events} rulings {max(map(_slowest_ruling, some)) * 1000:.1f} ms"
        )


def reviews() -> None:
    """Nine players with four lives make the longest real match."""
    for lives in (4, 8, 20, 40):
        game = schnauz.simulate(Random(0), 9, {"lives": str(lives)}, haste=0.05)
        start = time.perf_counter()
        assert parse_record(game.record).finished
        seconds = time.perf_counter() - start
        each = seconds / len(game.events) * 1e6
        print(f"Review of {len(game.events)} events: {seconds:.2f} s, {each:.0f} µs each")


def corrections() -> None:
    """Every tenth line is a fix of any earlier hand, to the same cards or to the lowest."""
    game, rng = schnauz.simulate(Random(0), 9, {"lives": "99"}), Random(0)
    for hand in (None, "7c 7d 8h"):
        for length in (3000, 6000, 12000):
            lines, shows = game.record.splitlines()[:4], []
            for event in game.events[:length]:
                lines.append(event)
                if " show " in event:
                    shows.append((len(lines), f"{event.split()[0]} show {hand}" if hand else event))
                if shows and rng.random() < 0.1:
                    lines.append("fix {} {}".format(*rng.choice(shows)))
            start = time.perf_counter()
            assert parse_record("\n".join(lines)).timeline.entries
            kind = "change" if hand else "keep"
            print(
                f"{length} events, fixes that {kind} the score: {time.perf_counter() - start:.2f} s"
            )


def search_steps() -> None:
    games = (
        schnauz.simulate(Random(0), 4, {}),
        number_games.niet_twijfelen(Random(0), 4, {}),
        number_games.kraak_de_code(Random(0), {}),
    )
    for game in games:
        timeline = parse_record(game.record).timeline
        state, entries, start = timeline.opening, timeline.entries, time.perf_counter()
        for entry in entries:
            for _ in range(20):
                assert not (copied := state.copy()).objection(entry.event)
                copied.apply(entry.event, entry.line)
            state = copied
        each = (time.perf_counter() - start) / len(entries) / 20 * 1e6
        print(f"{game.game}: copy, objection and apply take {each:.0f} µs")


def start_up() -> None:
    times = []
    for _ in range(9):
        start = time.perf_counter()
        command = [sys.executable, "-m", "kiebitz", "score", "Ah", "Kh", "Th"]
        subprocess.run(command, check=True, capture_output=True)
        times.append(time.perf_counter() - start)
    print(f"kiebitz score Ah Kh Th: median {median(times):.2f} s, slowest {max(times):.2f} s")


if __name__ == "__main__":
    rulings()
    reviews()
    corrections()
    search_steps()
    start_up()
