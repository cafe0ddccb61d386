"""Render Schnauz matches from held-out art, review them with no calls, and compare the lives.

python -m datasets.judge_films [--count 10] [--first-seed 0]
"""

import argparse
from random import Random

from datasets.films import film
from datasets.materials import BUILD
from datasets.simulated.schnauz import simulate
from kiebitz.reviewing import review_video
from referee import Match, parse_record

FILMS = BUILD / "films"


def judge(seed: int) -> tuple[bool, int, int]:
    """Whether the lives are right, the number of fouls (all false), and of remarks."""
    count = 2 + seed % 5
    truth = simulate(Random(seed), count, {"lives": "2" if count < 5 else "1"}, haste=0.25)
    path = FILMS / f"{seed}.mp4"
    if not path.exists():
        FILMS.mkdir(parents=True, exist_ok=True)
        path.with_suffix(".txt").write_text(truth.record)
        film(parse_record(truth.record), unfinished := FILMS / f"{seed}.part.mp4", seed)
        unfinished.rename(path)
    remarks: list[str] = []
    match = review_video(
        path, Match("schnauz", truth.players, truth.rules), [], "en", remarks.append
    )
    path.with_suffix(".seen.txt").write_text(match.record)
    is_right = match.scores == truth.scores
    print(
        f"{path.name}: {count} players, {'right' if is_right else 'WRONG'}, {len(match.fouls)} fouls"
    )
    for remark in [*remarks, *(foul.text() for foul in match.fouls)]:
        print(f"    {remark}")
    return is_right, len(match.fouls), len(remarks)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=10)
    parser.add_argument("--first-seed", type=int, default=0)
    options = parser.parse_args()
    results = [
        judge(seed) for seed in range(options.first_seed, options.first_seed + options.count)
    ]
    right, fouls, remarks = map(sum, zip(*results, strict=True))
    print(
        f"Rendered videos: {right} of {len(results)} right, {fouls} false fouls, {remarks} questions or doubts"
    )
