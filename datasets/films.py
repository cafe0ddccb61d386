"""Film a Schnauz record, arms included, with card art that the models never saw.

python -m datasets.films RECORD OUT.mp4 [--seed N]
"""

import argparse
from collections.abc import Iterator
from pathlib import Path
from random import Random

import av
import numpy as np

from datasets import art, camera, surfaces
from datasets.canvas import Canvas, card_mask, rectangle
from datasets.choreography import HEIGHT, RATE, WIDTH, Choreography, Moment, Placed, Reach
from datasets.number_faces import plain_back
from referee import Match, read_record


class Studio:
    """One table, lamp, camera and deck."""

    def __init__(self, players: list[str], card_width: float, rng: Random, family: str) -> None:
        self._card_width, self._family, self._light = card_width, family, rng.getrandbits(32)
        self._table = surfaces.table(rng, WIDTH, HEIGHT)
        self._back = plain_back(rng, held_out=True).picture
        self._arms = {player: surfaces.arm(rng) for player in players}
        slant = rng.uniform(0, 0.4)
        tilt = np.array([[1, 0, 0], [0, np.cos(slant), 0], [0, -np.sin(slant) / 1500, 1]])
        centre = np.array([[1, 0, WIDTH / 2], [0, 1, HEIGHT / 2], [0, 0, 1]])
        self._view = centre @ tilt @ np.linalg.inv(centre)

    def _lay(self, canvas: Canvas, card: Placed, lift: float = 1) -> None:
        face = self._back if card.name == "back" else art.picture(self._family, card.name)
        width = self._card_width
        place = rectangle(np.array([card.x, card.y]), width, width * 1.54, card.angle)
        canvas.lay(face, card_mask(), place, 1, lift)

    def _reach(self, canvas: Canvas, reach: Reach) -> None:
        along = (reach.shoulder - reach.tip) / np.hypot(*(reach.shoulder - reach.tip))
        angle = float(np.arctan2(-along[0], along[1]))
        for at, name in enumerate(reach.carried):
            self._lay(canvas, Placed(name, *reach.tip, angle + 0.3 * at), lift=4)
        width, length = np.array(surfaces.ARM_SIZE) * self._card_width / 100
        place = rectangle(reach.tip + along * (length / 2 - 10), width, length, angle)
        canvas.lay(*self._arms[reach.player], place, 2, lift=6)

    def pictures(self, moments: list[Moment]) -> Iterator[np.ndarray]:
        last, still, lit = None, self._table, self._table
        for moment in moments:
            is_rearranged = last is None or moment.cards != last.cards
            if is_rearranged:
                canvas = Canvas(self._table.copy(), self._view)
                for card in moment.cards:
                    self._lay(canvas, card)
                still = canvas.picture
            if is_rearranged or moment.reach or (last and last.reach):
                canvas = Canvas(still.copy(), self._view)
                if moment.reach:
                    self._reach(canvas, moment.reach)
                lit = camera.softened(camera.lit(canvas.picture, Random(self._light)))
            last = moment
            yield lit


def film(
    match: Match, path: Path, seed: int, noise: float = 3, quality: int = 25
) -> dict[int, float]:
    """Returns, for each line of the record that moves cards, when its arm had left the picture."""
    rng = Random(seed)
    choreography = Choreography(match, rng)
    studio = Studio(
        match.players, choreography.card_width, rng, art.HELD_OUT[seed % len(art.HELD_OUT)]
    )
    moments = list(choreography.moments())
    with av.open(str(path), "w") as container:
        options = {"crf": str(quality), "preset": "veryfast"}
        stream = container.add_stream("libx264", rate=RATE, options=options)
        stream.width, stream.height, stream.pix_fmt = WIDTH, HEIGHT, "yuv420p"
        for picture in studio.pictures(moments):
            frame = av.VideoFrame.from_ndarray(camera.noisy(picture, rng, noise), format="bgr24")
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return {moment.line: at / RATE for at, moment in enumerate(moments) if moment.line}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("record", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    film(read_record(arguments.record), arguments.out, arguments.seed)
