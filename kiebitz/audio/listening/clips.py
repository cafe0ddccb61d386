"""Which call a clip holds, when no game says what to expect."""

import numpy as np

from kiebitz.audio.listening.ear import Ear
from kiebitz.audio.listening.judging import judge
from kiebitz.audio.listening.wordings import MOVES
from referee.number_deck import DEFAULT_DECK

_EXPECTED = {*MOVES, *map(str, DEFAULT_DECK)}


def call_in(sound: np.ndarray, ear: Ear) -> str | None:
    """None for no call, an unsure one, or several."""
    verdicts = [judge(heard.chances, _EXPECTED) for heard in ear.clip(sound)]
    sure = {verdict.call for verdict in verdicts if verdict and verdict.is_sure}
    calls = [call for call in sure if call in MOVES or call.isdecimal()]
    return calls[0] if len(calls) == 1 else None
