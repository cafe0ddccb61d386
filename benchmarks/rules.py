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
    start_up()
