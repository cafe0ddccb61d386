"""Review rendered films of living tables, and compare the results with the truth.

    python -m benchmarks.films [GAME...] [--count 20] [--first-seed 0]

Only the numbers named are given as calls, and no question is answered.
"""

import argparse
import json
from collections import Counter
from pathlib import Path

from benchmarks.tally import line, tally
from datasets.films.library import filmed
from kiebitz.session.review import review_video
from referee import Match, read_record
from referee.games import GAMES

_GAP_SECONDS = 10


def _unseen_lines(truth: Match, notes: Path) -> list[int]:
    """Moves before a late start, or while the pictures were missing."""
    habits = json.loads(notes.read_text())["habits"] if notes.exists() else {}
    gaps = [*habits.get("gap", ()), *habits.get("blind-gap", ())]
    return [
        entry.line
        for entry in truth.timeline.entries
        if entry.time == 0 or any(0 <= (entry.time or -1) - start <= _GAP_SECONDS for start in gaps)
    ]


def compare(video: Path, with_calls: bool = True) -> tuple[Counter[str], Match]:
    """Review a film against the true record that lies beside it."""
    truth, said = read_record(video.with_suffix(".txt")), video.with_suffix(".calls.txt")
    calls = said.read_text().splitlines() if with_calls and said.exists() else []
    match = Match(truth.game, truth.timeline.opening.players, truth.rules)
    review = review_video(video, match, calls, "en", lambda warning: print(warning.text()))
    unseen = _unseen_lines(truth, video.with_suffix(".json"))
    counts = tally(truth, review.match, review.certain, unseen)
    counts["questions"] = review.questions_asked
    return counts, review.match


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=list(GAMES))
    parser.add_argument("--count", type=int, default=20)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--mishaps", action="store_true", help="every film has them now")
    parser.add_argument("--no-calls", action="store_true", help="leave out the numbers named too")
    given = parser.parse_args()
    for game in given.games:
        total: Counter[str] = Counter()
        for seed in range(given.first_seed, given.first_seed + given.count):
            counts, _ = compare(video := filmed(game, seed), not given.no_calls)
            total.update(counts)
            print(f"  {video.name}: {line(counts)}", flush=True)
        print(f"Rendered films of {game}: {line(total)}", flush=True)


if __name__ == "__main__":
    main()
