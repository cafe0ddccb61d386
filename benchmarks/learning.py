"""Play three rendered Schnauz films in a row with a deck that the models cannot read.

    python -m benchmarks.learning [FAMILY] [--first-seed 0]

FAMILY is card art, or `invented-N` for a deck with invented suits from the seed N.
Every question gets its true answer at once, since the filmed players cannot wait for it.
"""

import argparse
import tempfile
from collections import Counter
from pathlib import Path
from random import Random
from unittest.mock import patch

import cv2

from datasets.assets.number_faces import plain_back
from datasets.assets.rasterise import ART, rasterise_gnome
from datasets.assets.strange_faces import StrangeDeck
from datasets.films import habits
from datasets.films.film import staged, studio_for
from datasets.films.library import FILMS, chosen, kept
from kiebitz.session.camera.pipeline import Camera
from kiebitz.session.questions import Question
from kiebitz.session.scorekeeper import Scorekeeper
from kiebitz.session.table import Table
from kiebitz.storage import archive
from referee import Match, read_record
from referee.cards import SKAT_DECK
from referee.outcomes import RoundEnded
from vision.sources.parts import Parts


def _loser(truth: Match, time: float) -> str:
    ends = ((entry.time or 0, entry.ruling.outcome(RoundEnded)) for entry in truth.timeline.entries)
    _, losers = min((abs(at - time), lost.losers) for at, lost in ends if lost)
    return " ".join(losers)


def _prepare(family: str) -> None:
    if not family.startswith("invented-"):
        return rasterise_gnome(family)
    deck = StrangeDeck(Random(family))
    deck.picture_share = 0
    (ART / family).mkdir(parents=True, exist_ok=True)
    cv2.imwrite(str(ART / family / "back0.png"), plain_back(Random(family)).picture)
    for name in SKAT_DECK:
        cv2.imwrite(str(ART / family / f"{name}.png"), deck.face(name).picture)
    return None


def play(family: str, seed: int) -> tuple[bool, Counter[str]]:
    """Whether the score was right, and how often each card was asked for."""
    match, video = chosen("schnauz", seed)[0], FILMS / family / f"schnauz-{seed}.mp4"
    if not video.exists():
        video.parent.mkdir(parents=True, exist_ok=True)
        kept(f"{family}/{video.stem}", match, seed, habits.EVERYDAY, family=family)
    truth = read_record(video.with_suffix(".txt"))
    studio, _ = studio_for(staged(match, seed, habits.EVERYDAY), seed, None, family=family)
    seen = Match(truth.game, truth.timeline.opening.players, truth.rules)
    table, asked = Table(Scorekeeper(seen), print), Counter[str]()

    def true_answer(question: Question) -> str | None:
        if question.card:
            asked[name := studio.card_at(complex(*question.card.middle), question.time) or ""] += 1
            return name
        answers = {"ask.was-foul": "no"}
        is_loser = question.message.key == "ask.who-lost"
        return _loser(truth, question.time) if is_loser else answers.get(question.message.key)

    def answer() -> bool:
        with table.changing():
            question = table.questions.open
            if question and not table.questions.answer(true_answer(question) or ""):
                table.questions.settle()
        return True

    Camera(table, Parts([video]), learns=True).run(answer)
    answer()
    return (seen.scores, seen.fouls) == (truth.scores, []), asked


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("family", nargs="?", default="swiss-xvii")
    parser.add_argument("--first-seed", type=int, default=0, help="even: odd seeds have a foul")
    given = parser.parse_args()
    _prepare(given.family)
    before: Counter[str] = Counter()
    with (
        tempfile.TemporaryDirectory() as folder,
        patch.object(archive, "data_folder", lambda: Path(folder)),
    ):
        for seed in range(given.first_seed, given.first_seed + 6, 2):
            is_right, asked = play(given.family, seed)
            again = sorted(name for name in asked if name in before or asked[name] > 1)
            score = "right" if is_right else "wrong"
            print(f"Rendered film {seed}: {score}, {asked.total()} cards asked, again: {again}")
            before += asked


if __name__ == "__main__":
    main()
