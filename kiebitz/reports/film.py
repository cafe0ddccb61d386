"""Write the video again with outlines, rulings and the score drawn in.

This is a second pass, so that it shows the rulings as hindsight left them.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from fractions import Fraction
from itertools import chain
from pathlib import Path
from typing import Generic, TypeVar

import av
import cv2
import numpy as np

from kiebitz.reports.captions import Caption, band, captions
from kiebitz.reports.outline_log import OutlineLog
from kiebitz.reports.progress import progress_bar
from kiebitz.reports.wording import wording
from kiebitz.session.scene import Scene
from kiebitz.storage.outputs import new_file
from referee import InputError, Match
from referee.afterwards import schnauz
from vision.sighting import BACK, UNKNOWN, Sighting
from vision.sources import videos
from vision.sources.frames import Timed

_LONG_SIDE = 1280
_LEAST_GAP = 1 / 32
_SCORE_BAND, _RULING_BAND = 48, 96
_NAMED, _COLOURS = (60, 190, 40), {UNKNOWN: (0, 140, 255), BACK: (160, 160, 160)}
_TICK = Fraction(1, 1000)
# The last picture stays this long, so that the result can be read.
_CLOSING_SECONDS = 2
Value = TypeVar("Value")
Pictures = Iterator[tuple[float, np.ndarray]]


class _Latest(Generic[Value]):
    """Follows timed changes, for times that only rise."""

    def __init__(self, changes: Iterator[tuple[float, Value]], first: Value) -> None:
        self._changes, self._value, self._next = changes, first, next(changes, None)

    def at(self, time: float) -> Value:
        while self._next and self._next[0] <= time:
            self._value, self._next = self._next[1], next(self._changes, None)
        return self._value


def secret_from(match: Match) -> float:
    """From this time on the picture may show cards that are still in play."""
    if match.finished:
        return np.inf
    played = schnauz.rounds(match) if match.game == "schnauz" else []
    entries = [entry for entry in match.timeline.entries if entry.ruling.accepted]
    if played and not played[-1].is_over:
        entries = entries[: entries.index(played[-1].first)]
    return (entries[-1].time or 0) if played and entries else 0


def _outlined(picture: np.ndarray, cards: Sequence[Sighting]) -> np.ndarray:
    """Names stand above their cards, so that the viewer can check them."""
    picture, font = picture.copy(), cv2.FONT_HERSHEY_SIMPLEX
    for card in cards:
        colour = _COLOURS.get(card.card, _NAMED)
        cv2.polylines(
            picture, [card.corners.round().astype(np.int32)], True, colour, 2, cv2.LINE_AA
        )
        if card.is_face_up:
            name = "?" if card.card == UNKNOWN else card.card
            width = cv2.getTextSize(name, font, 0.6, 2)[0][0]
            x, y = round(card.centre[0] - width / 2), max(22, round(card.corners[:, 1].min()))
            cv2.rectangle(picture, (x - 4, y - 22), (x + width + 4, y), colour, -1)
            cv2.putText(picture, name, (x, y - 5), font, 0.6, (0, 0, 0), 2, cv2.LINE_AA)
    return picture


def _drawn(scene: Scene, caption: Caption, is_secret: bool) -> np.ndarray:
    width = scene.size[0]
    picture = scene.masked(width) if is_secret else scene.frame
    return np.vstack(
        [
            band(caption.score, width, _SCORE_BAND),
            _outlined(picture, scene.cards),
            band(caption.ruling, width, _RULING_BAND, caption.is_foul),
        ]
    )


def _decoded(timed: Timed) -> Pictures:
    """A video that breaks off just ends; the review has said so."""
    due = 0.0
    with suppress(av.FFmpegError, OSError):
        for time, make_frame in timed:
            if time >= due and (frame := make_frame()):
                due = time + _LEAST_GAP
                yield time, frame.picture


def _annotated(pictures: Pictures, match: Match, outlines: OutlineLog, language: str) -> Pictures:
    if (first := next(pictures, None)) is None:
        raise InputError("the video has no picture to draw on")
    height, width = first[1].shape[:2]
    scale = min(1, _LONG_SIDE / max(width, height))
    size = 2 * max(1, round(width * scale / 2)), 2 * max(1, round(height * scale / 2))
    method = cv2.INTER_AREA if scale < 0.5 else cv2.INTER_LINEAR
    cards = _Latest[list[Sighting]](outlines.changes(size), [])
    caption = _Latest(((each.time, each) for each in captions(match, language)), Caption(0, ""))
    secret = secret_from(match)
    for time, original in chain([first], pictures):
        picture = cv2.resize(original, size, interpolation=method)
        picture = cv2.flip(picture, 1) if outlines.is_mirrored else picture
        scene = Scene(time, picture, cards.at(time))
        yield time, _drawn(scene, caption.at(time), time >= secret)
    last = _drawn(scene, caption.at(np.inf), time >= secret)
    for step in range(1, 10 * _CLOSING_SECONDS + 1):
        yield time + step / 10, last


def _encode(pictures: Pictures, path: Path, advance: Callable[[float], None]) -> None:
    with av.open(str(path.resolve()), "w", "mp4", options={"movflags": "faststart"}) as container:
        stream = container.add_stream("libx264", 30, {"crf": "24", "preset": "veryfast"})
        stream.pix_fmt, stream.codec_context.time_base = "yuv420p", _TICK
        for time, picture in pictures:
            if not stream.codec_context.is_open:
                stream.height, stream.width = picture.shape[:2]
            frame = av.VideoFrame.from_ndarray(picture, format="bgr24")
            frame.pts, frame.time_base = round(time / _TICK), _TICK
            container.mux(stream.encode(frame))
            advance(time)
        container.mux(stream.encode())


def write_film(path: Path, video: Path, match: Match, outlines: OutlineLog, language: str) -> None:
    label = wording("progress.drawing").text(language)
    timed, seconds = videos.open_file(video)
    with closing(timed), new_file(path), progress_bar(label, seconds) as advance:
        _encode(_annotated(_decoded(timed), match, outlines, language), path, advance)
