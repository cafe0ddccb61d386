"""Film a game record at a living table, with playing-card art that the models never saw.

    python -m datasets.films RECORD OUT.mp4 [--seed N] [--angle 55] [--habits lamp,bump|everyday]

The numbers that the players name are written to OUT.calls.txt. For the number games the record must
give each row's numbers, and each claim's card.
"""

import argparse
from collections.abc import Collection, Iterator
from pathlib import Path
from random import Random

import av
import cv2
import numpy as np

from datasets.assets import art
from datasets.assets.materials import BUILD
from datasets.films import habits as known
from datasets.films.kraak_de_code import KraakDeCodePlay
from datasets.films.niet_twijfelen import NietTwijfelenPlay
from datasets.films.play import GAP_SECONDS, Play
from datasets.films.room import SURFACES
from datasets.films.schnauz import SchnauzPlay
from datasets.films.studio import Studio
from datasets.films.view import SIZES, Size
from referee import InputError, Match, read_record

FPS = 10
HAND_PHOTOS = BUILD.parents[1] / "shared/training/hands"
_PLAYS: dict[str, type[Play]] = {
    "schnauz": SchnauzPlay,
    "niet-twijfelen": NietTwijfelenPlay,
    "kraak-de-code": KraakDeCodePlay,
}
# For each picture: about what a phone records, at 17 Mbit/s and 30 pictures a second.
_MOST_BITS = 600_000
_QUICK = {"crf": "28", "preset": "ultrafast", "g": "100", "bufsize": "10M"}
_SMALL = {"crf": "30", "preset": "slow", "g": "600"}


def staged(
    match: Match, seed: int, habits: Collection[str] = (), rate: float = 0.04, angle: float = 0
) -> Play:
    """Who does what and when, and where the camera stands, with no picture."""
    return _PLAYS[match.game](match, Random(f"{match.game} {seed}"), habits, rate, angle).perform()


def studio_for(
    play: Play,
    seed: int,
    hands: Path | None,
    size: Size | None = None,
    family: str | None = None,
    small: bool = False,
) -> tuple[Studio, Random]:
    """The seed's table, deck and camera, and its source of chance."""
    rng = Random(f"studio {play.match.game} {seed}")
    surface = "cloth" if "cloth" in play.habits else "wood" if small else rng.choice(SURFACES)
    family = family or art.HELD_OUT[seed // 2 % len(art.HELD_OUT)]
    return Studio(play, rng, family, surface, hands, size, is_noisy=not small), rng


def _frames(play: Play, studio: Studio, rng: Random, fps: int) -> Iterator[av.VideoFrame]:
    """In a gap the pictures are dropped, or black, or the last one freezes."""
    failure, planes = rng.choice(["dropped", "black", "frozen"]), None
    for number in range(round((play.stage.now - play.start) * fps)):
        time = play.start + number / fps
        if planes is None or not any(0 <= time - gap < GAP_SECONDS for gap in play.gaps):
            planes = studio.planes(time)
        elif failure == "dropped":
            continue
        elif failure == "black":
            planes = np.full_like(planes, 128)
            planes[: studio.size[1]] = 16
        frame = av.VideoFrame.from_numpy_buffer(planes, format="yuv420p")
        frame.pts = number
        yield frame


def film(
    match: Match,
    path: Path,
    seed: int,
    habits: Collection[str] = (),
    rate: float = 0.04,
    plain: bool = False,
    small: bool = False,
    size: Size | None = None,
    photos: Path = HAND_PHOTOS,
    family: str | None = None,
    angle: float = 0,
    fps: int = FPS,
) -> Play:
    """A habit that strikes between moves does so at least once, and more often with `rate`.

    `angle` is in degrees from the vertical.
    Hands are drawn if `plain`, or if there are no `photos`. A `small` film is as the demos are:
    a wooden table, drawn hands, no noise, 1600×900 and a small file.
    """
    play = staged(match, seed, habits, rate, angle)
    hands = photos if photos.is_dir() and not (plain or small) else None
    studio, rng = studio_for(play, seed, hands, SIZES[1] if small else size, family, small)
    options = _SMALL if small else {**_QUICK, "maxrate": str(_MOST_BITS * fps)}
    with av.open(str(path), "w") as container:
        stream = container.add_stream("libx264", rate=fps, options=options)
        (stream.width, stream.height), stream.pix_fmt = studio.size, "yuv420p"
        stream.thread_count = 1
        for frame in _frames(play, studio, rng, fps):
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    calls = (f"@{time - play.start:.1f} {line}\n" for time, line in play.calls if time > play.start)
    path.with_suffix(".calls.txt").write_text("".join(calls), encoding="utf-8")
    return play


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("record", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--angle", type=float, default=0, help="degrees from the vertical, to 68")
    parser.add_argument("--fps", type=int, default=FPS, help="pictures a second")
    names = f"everyday, customs, all, or some of: {', '.join(known.HABITS)}"
    parser.add_argument("--habits", "--mishaps", default="", help=names)
    parser.add_argument("--small", action="store_true", help="as the demos: drawn hands, no noise")
    parser.add_argument("--hands", type=Path, default=HAND_PHOTOS, help="a folder of hand photos")
    given = parser.parse_args()
    cv2.setNumThreads(1)
    try:
        match, habits = read_record(given.record), known.named(given.habits)
        film(
            match,
            given.out,
            given.seed,
            habits,
            small=given.small,
            photos=given.hands,
            angle=given.angle,
            fps=given.fps,
        )
    except (InputError, OSError, ValueError) as error:
        parser.exit(2, f"{error}\n")
