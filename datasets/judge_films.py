"""Render games, review the videos, and compare the results with the truth.

    python -m datasets.judge_films [GAME...] [--count 10] [--first-seed 0] [--mishaps]

Only the numbers named in Niet twijfelen and Kraak de code are given as calls. Every other game has
one foul. Films are kept under build/films.
"""

import argparse
from collections import Counter
from pathlib import Path
from random import Random

from datasets.assets.materials import BUILD
from datasets.films.film import film
from datasets.films.play import MISHAPS
from datasets.games import Simulated, fouls, number_games, schnauz
from kiebitz.session.review import review_video
from referee import Match, parse_record, read_record
from referee.events import Show
from referee.games import GAMES

FILMS = BUILD / "films"


def simulate(game: str, seed: int) -> Simulated:
    rng, count = Random(seed), 2 + seed % 5
    if game == "schnauz":
        truth = schnauz.simulate(rng, count, {"lives": "2" if count < 5 else "1"}, haste=0.25)
    elif game == "niet-twijfelen":
        truth = number_games.niet_twijfelen(
            rng, (2, 3, 2, 4, 5, 2, 6, 3, 2, 7)[seed % 10], {}, True
        )
    else:
        truth = number_games.kraak_de_code(rng, {}, in_full=True)
    if seed % 2:
        fouls.inject(truth, rng)
    return truth


def _said(match: Match, *keys: str) -> list[tuple[str, object]]:
    said = (message for entry in match.timeline.entries for message in entry.ruling.said)
    return [
        (m.key.removesuffix("-told"), m.values.get("collector"))
        for m in said
        if m.key.startswith(keys)
    ]


def compare(video: Path, with_calls: bool = True) -> Counter[str]:
    """Review a film against the true record that lies beside it."""
    truth = read_record(video.with_suffix(".txt"))
    calls = video.with_suffix(".calls.txt").read_text().splitlines() if with_calls else []
    review = review_video(video, Match(truth.game, truth.players, truth.rules), calls, "en", print)
    seen = review.match
    video.with_suffix(".seen.txt").write_text(seen.record)
    true_fouls, found = (Counter((f.player, f.rule) for f in m.fouls) for m in (truth, seen))
    true_verdicts, verdicts = (
        _said(m, "twijfelen.bluff", "twijfelen.truth") for m in (truth, seen)
    )
    showdowns = [
        e for e in truth.timeline.entries if isinstance(e.event, Show) and e.ruling.said[1:]
    ]
    return Counter(
        {
            "games": 1,
            "right": int((seen.scores, seen.winners) == (truth.scores, truth.winners)),
            "false fouls": (found - true_fouls).total(),
            "fouls": true_fouls.total(),
            "fouls found": (found & true_fouls).total(),
            "verdicts": len(true_verdicts),
            "wrong verdicts": (Counter(verdicts) - Counter(true_verdicts)).total(),
            "rounds": max(
                1, len(showdowns) + len(true_verdicts) + len(_said(truth, "twijfelen.boxed"))
            ),
            "questions": review.questions_asked,
        }
    )


def filmed(game: str, seed: int, with_mishaps: bool) -> Path:
    path = FILMS / f"{game}-{seed}{'-mishaps' * with_mishaps}.mp4"
    if not path.with_suffix(".txt").exists():
        FILMS.mkdir(parents=True, exist_ok=True)
        truth, rng = simulate(game, seed), Random(-seed)
        mishaps = [*(name for name in MISHAPS[:2] if rng.random() < 0.25), *MISHAPS[2:]]
        film(parse_record(truth.record), path, seed, mishaps if with_mishaps else ())
        path.with_suffix(".txt").write_text(truth.record)
    return path


def _summary(counts: Counter[str]) -> str:
    return ", ".join(f"{name} {count}" for name, count in counts.items())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=list(GAMES))
    parser.add_argument("--count", type=int, default=10)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--mishaps", action="store_true", help="mix in the faults of a real table")
    parser.add_argument("--no-calls", action="store_true", help="leave out the numbers named too")
    given = parser.parse_args()
    for name in given.games:
        total: Counter[str] = Counter()
        for number in range(given.first_seed, given.first_seed + given.count):
            result = compare(video := filmed(name, number, given.mishaps), not given.no_calls)
            total.update(result)
            print(f"  {video.name}: {_summary(result)}", flush=True)
        print(f"Rendered videos of {name}: {_summary(total)}", flush=True)
