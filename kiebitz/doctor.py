"""Check the camera, the voice and the microphone, and say what to change."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass

import cv2
import numpy as np

from kiebitz.audio.listening import installation
from kiebitz.audio.speaking.speech import Speech
from kiebitz.i18n.phrases import phrase
from kiebitz.session.camera import advice
from referee import InputError, Message
from referee.deck_file import DeckFile
from vision.enrolment.deck_reader import DeckReader
from vision.reading.mirror import verdict
from vision.sighting import BACK, JOKER, UNKNOWN
from vision.sources.source import Source, open_source
from vision.tracking.causes import Cause
from vision.tracking.conditions import Conditions
from vision.tracking.tracker import SECONDS_BETWEEN_LOOKS, TableView, Tracker
from vision.tracking.tracks import State, Track

# The grey level that is clipped, and the share of the picture that may be.
_CLIPPED, _MOST_CLIPPED = 250, 0.35
_COARSE_BELOW = 1000
_MOST_CARDS_NAMED = 8
# In card widths from the middle: about where players lay their hands down.
_HANDS_LIE = 7.0
_BEARINGS = np.linspace(0, math.tau, 24, endpoint=False)
# Flicker and a hunting focus take this long to show. A video may start with an empty table.
_SECONDS_TO_SETTLE, _SECONDS_OF_VIDEO = 6.0, 30.0
_SECONDS_TO_SPEAK = 25.0
_SOUND_BLOCKS = 30
# Of full scale.
_LOUD_ROOM = 0.03


@dataclass(frozen=True)
class Finding:
    """`is_fine` is None for what is neither good nor bad."""

    is_fine: bool | None
    message: Message


def _found(is_fine: bool | None, key: str, **values: object) -> Finding:
    return Finding(is_fine, phrase(f"doctor.{key}", **values))


def _because(cause: Cause) -> Finding:
    return Finding(False, advice.because(cause))


def _is_camera(source: str) -> bool:
    return source.isdecimal() or source.casefold() in ("auto", "phone", "browser")


def no_picture(source: str) -> Finding:
    return _found(False, "no-camera" if _is_camera(source) else "no-stream")


def _lying(view: TableView) -> list[Track]:
    return [track for track in view.in_the_picture() if track.state is State.LYING]


def _names(view: TableView) -> list[str]:
    cards = (view.sighting(track).card for track in _lying(view))
    return [card for card in cards if card not in (UNKNOWN, JOKER, BACK)]


def _unread(view: TableView) -> list[Track]:
    return [track for track in _lying(view) if view.sighting(track).card == UNKNOWN]


def _light(view: TableView) -> Finding:
    if view.is_blind:
        return _found(False, "covered")
    if view.cause in (Cause.TOO_DARK, Cause.FLICKER, Cause.OUT_OF_FOCUS):
        return _because(view.cause)
    grey = cv2.cvtColor(view.frame.reduced(0.25), cv2.COLOR_BGR2GRAY)
    # A white cloth clips too, and does no harm while the cards can be read.
    if np.mean(grey >= _CLIPPED) > _MOST_CLIPPED and (_unread(view) or not _lying(view)):
        return _found(False, "glare")
    return _found(True, "light")


def _distance(view: TableView) -> Finding:
    if not (cards := _lying(view)):
        return _found(False, "no-cards")
    if view.cause in (Cause.TOO_LOW, Cause.TOO_FAR):
        return _because(view.cause)
    widths = view.plane.resolution(np.array([card.centre for card in cards]))[:, 0]
    return _found(True, "size", width=round(float(np.median(widths))))


def _places(view: TableView, seats: Mapping[str, float]) -> Iterator[Finding]:
    """What keeps a seat's cards from being read. How far out they will lie is not known yet."""
    for player, bearing in seats.items():
        place, *_ = places = advice.places_of(view, bearing)
        if not view.plane.shows(place):
            yield _found(False, "place-outside", player=player)
        elif advice.is_hidden(view, places):
            yield Finding(False, phrase("cause.hidden-place", player=player))
        elif cause := Conditions().cause(view.plane, place[None]):
            yield _because(cause)
    if seats:
        return
    if view.obstacles:
        yield _found(False, "hidden")
    # Somebody may sit anywhere.
    hands = view.centre + _HANDS_LIE * np.column_stack([np.cos(_BEARINGS), np.sin(_BEARINGS)])
    if Conditions().cause(view.plane, hands) is Cause.TOO_LOW:
        yield _because(Cause.TOO_LOW)


def _reading(view: TableView) -> Iterator[Finding]:
    names, unread = _names(view), _unread(view)
    is_mirrored = verdict(track.first for track in view.tracks)
    if is_mirrored is not None:
        yield _found(not is_mirrored, "mirrored" if is_mirrored else "unmirrored")
    if len(unread) >= advice.A_FEW and len(unread) > len(names):
        cause = advice.why_unread(view, unread)
        yield _because(cause) if cause else _found(False, "unread")
    elif names:
        listed = [int(name) if name.isdecimal() else name for name in names[:_MOST_CARDS_NAMED]]
        yield _found(True, "read", cards=listed)
        if is_mirrored is None:
            yield _found(None, "mirror-unknown")
    else:
        yield _found(False, "no-faces")


def examine(view: TableView, seats: Mapping[str, float], seconds: float) -> list[Finding]:
    """What is good, and one piece of advice at most: the first fault may cause all later ones.

    `seats` are the players' bearings on the plane, and `seconds` how long the camera has run.
    """
    width, height = view.frame.size
    is_sharp = max(width, height) >= _COARSE_BELOW
    size = _found(is_sharp or None, "picture" if is_sharp else "coarse", width=width, height=height)
    findings = [size, _light(view), _distance(view)]
    if _lying(view):
        findings += [*_places(view, seats), *_reading(view)]
    faults = [at for at, found in enumerate(findings) if found.is_fine is False]
    findings = findings[: faults[0] + 1] if faults else findings
    if seconds < _SECONDS_TO_SETTLE and findings[-1] == _found(False, "unread"):
        findings[-1] = _found(False, "reading")
    return findings


def _watch(source: Source, tracker: Tracker) -> list[Finding]:
    """The findings at the moment when most was read."""
    findings: list[Finding] = []
    most, looked = (0, 0), -math.inf
    for frame in source.frames():
        if source.is_stalled:
            break
        if frame and frame.time - looked >= SECONDS_BETWEEN_LOOKS:
            view, looked = tracker.see(frame), frame.time
            is_settled, count = looked >= _SECONDS_TO_SETTLE, (len(_names(view)), len(_lying(view)))
            if count >= most:
                findings, most = examine(view, {}, looked), count if is_settled else most
            if (
                is_settled and (source.is_live or most[0] >= advice.A_FEW)
            ) or looked > _SECONDS_OF_VIDEO:
                break
    return findings


def check_camera(source: str, deck: DeckFile | None) -> list[Finding]:
    """A camera that does not answer is a finding. A file that cannot be read is bad input."""
    try:
        opened = open_source(source)
    except InputError as error:
        if not (_is_camera(source) or "://" in source):
            raise
        return [no_picture(source), Finding(None, error.message)]
    with closing(opened):
        return _watch(opened, Tracker(DeckReader(deck))) or [no_picture(source)]


def check_voice(language: str) -> list[Finding]:
    complaints: list[Message] = []
    speech = Speech(language, complaints.append)
    speech.say(phrase("doctor.test-sentence").text(language))
    speech.close(_SECONDS_TO_SPEAK)
    return [Finding(False, message) for message in complaints] or [_found(True, "spoke")]


def _listen() -> Finding:
    from kiebitz.audio.listening.microphone import DEAD_LEVEL, NoMicrophone, open_microphone

    try:
        with open_microphone() as microphone:
            blocks = [microphone.read().sound for _ in range(_SOUND_BLOCKS)]
    except NoMicrophone as error:
        return Finding(False, error.message)
    levels = [float(block.std()) for block in blocks if len(block)]
    if max(levels) < DEAD_LEVEL:
        key = "silent"
    elif np.mean(np.abs(np.concatenate(blocks)) > 0.98) > 0.01:
        key = "clipping"
    else:
        key = "noisy" if np.percentile(levels, 25) > _LOUD_ROOM else "fine"
    return Finding(key == "fine", phrase(f"microphone.{key}", name=microphone.name))


def check_microphone() -> list[Finding]:
    """Listening is optional, so what is not installed is no fault."""
    if not installation.has_extra():
        return [Finding(None, phrase("microphone.no-extra", command=installation.INSTALL))]
    no_model = Finding(None, phrase("microphone.no-model", command=installation.DOWNLOAD))
    return [_listen(), *([] if installation.has_model() else [no_model])]


def report(topic: str, findings: Sequence[Finding], language: str) -> str:
    lines = [phrase(f"doctor.{topic}").text(language)]
    for found in findings:
        mark = {True: "ok", False: "!!", None: "--"}[found.is_fine]
        lines.append(f"  {mark}  {found.message.text(language)}")
    return "\n".join(lines)
