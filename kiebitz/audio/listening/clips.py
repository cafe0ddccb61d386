"""Which call a clip holds, when no game says what to expect."""

import numpy as np

from kiebitz.audio.listening import wordings
from kiebitz.audio.listening.ear import Ear
from kiebitz.audio.listening.judging import judge
from referee.number_deck import DEFAULT_DECK


def call_in(sound: np.ndarray, ear: Ear) -> str | None:
    """None for no call, an unsure one, or several."""
    moves = wordings.moves()
    judged = [judge(heard.chances, {*moves, *map(str, DEFAULT_DECK)}) for heard in ear.clip(sound)]
    sure = {one.call for one in judged if one and one.is_sure}
    calls = [call for call in sure if call in moves or call.isdecimal()]
    return calls[0] if len(calls) == 1 else None
