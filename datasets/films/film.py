"""Film a game record, arms included, with playing-card art that the models never saw.

    python -m datasets.films RECORD OUT.mp4 [--seed N] [--mishaps lamp,bump|all]

What the players say aloud is written to OUT.calls.txt. For the number games the record must give
each row's numbers, and each claim's card.
"""

import argparse
from collections.abc import Collection
from pathlib import Path
from random import Random

import av
import cv2

from datasets.assets import art
from datasets.films.number_games import KraakDeCodePlay, NietTwijfelenPlay
from datasets.films.play import MISHAPS, Play
from datasets.films.schnauz import SchnauzPlay
from datasets.films.stage import RATE
from datasets.films.studio import Studio
from datasets.scenes import camera
from referee import Match, read_record

_PLAYS: dict[str, type[Play]] = {
    "schnauz": SchnauzPlay,
    "niet-twijfelen": NietTwijfelenPlay,
    "kraak-de-code": KraakDeCodePlay,
}


def film(
    match: Match,
    path: Path,
    seed: int,
    mishaps: Collection[str] = (),
    rate: float = 0.04,
    plain: bool = False,
    small: bool = False,
) -> Play:
    """Each mishap strikes after a move with the chance `rate`. `small` films have no noise."""
    rng = Random(seed)
    play = _PLAYS[match.game](match, rng, mishaps, rate)
    stage, is_mirrored = play.perform(), play.strikes("mirror", 1)
    studio = Studio(
        stage, Random(f"{match.game}{seed}"), art.HELD_OUT[seed % len(art.HELD_OUT)], plain
    )
    options = (
        {"crf": "27", "preset": "slow", "g": "600"}
        if small
        else {"crf": "26", "preset": "ultrafast"}
    )
    with av.open(str(path), "w") as container:
        stream = container.add_stream("libx264", rate=RATE, options=options)
        (stream.width, stream.height), stream.pix_fmt = stage.size, "yuv420p"
        last = None
        for picture in studio.pictures():
            if picture is not last:
                last, clean = (
                    picture,
                    camera.as_planes(cv2.flip(picture, 1) if is_mirrored else picture),
                )
            planes = clean if small else camera.noisy_planes(clean, rng, 3)
            container.mux(stream.encode(av.VideoFrame.from_ndarray(planes, format="yuv420p")))
        container.mux(stream.encode())
    path.with_suffix(".calls.txt").write_text("".join(f"{call}\n" for call in stage.calls))
    return play


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("record", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--mishaps", default="", help=f"all, or some of: {', '.join(MISHAPS)}")
    parser.add_argument("--small", action="store_true", help="no sensor noise, as for the demos")
    given = parser.parse_args()
    chosen = MISHAPS if given.mishaps == "all" else given.mishaps.split(",")
    film(read_record(given.record), given.out, given.seed, chosen, small=given.small)
