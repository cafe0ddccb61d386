"""What a deck's letters mean, judged from the other cards seen.

V is the jack (valet) beside R and D, and the queen (vrouw) beside H and B.
D is the queen (Dame) beside B or R, and the ace (Daus) beside U and O.
"""

from collections.abc import Iterable

import numpy as np

from vision.reading.alphabet import LETTERS, RANKS

PRINTED = LETTERS[: LETTERS.index("*")]
_COURTS = {"B": "J", "U": "J", "O": "Q", "V": "Q", "D": "Q", "H": "K", "R": "K", "1": "A"}
_USUAL = np.eye(len(RANKS))[[RANKS.index(_COURTS.get(letter, letter)) for letter in PRINTED]]
_V, _D = PRINTED.index("V"), PRINTED.index("D")
_JACK, _QUEEN, _ACE = np.eye(len(RANKS))[[RANKS.index(rank) for rank in "JQA"]]
# Old votes fade, so that a change of deck is followed.
_FADING = 0.97


class Lettering:
    def __init__(self) -> None:
        self._seen = dict.fromkeys("RD1HBUOQ", 0.0)

    def note(self, letters: Iterable[str]) -> None:
        """Take letters that were read for sure."""
        for letter in letters:
            if letter in self._seen:
                self._seen = {seen: votes * _FADING for seen, votes in self._seen.items()}
                self._seen[letter] += 1

    def _outvotes(self, letters: str, rivals: str) -> bool:
        ours, theirs = (sum(self._seen[letter] for letter in each) for each in (letters, rivals))
        return ours > 3 * theirs + 0.5

    def ranks(self, letters: np.ndarray, is_german: bool) -> np.ndarray:
        """From odds over `PRINTED` to odds over the ranks. An undecided letter is half of each."""
        meanings = _USUAL.copy()
        if self._outvotes("RD1", "HB"):
            meanings[_V] = _JACK
        elif not self._outvotes("HB", "RD1"):
            meanings[_V] = (_JACK + _QUEEN) / 2
        if self._outvotes("UO", "BRQ"):
            meanings[_D] = _ACE
        elif is_german and not self._outvotes("BR", "UO"):
            meanings[_D] = (_QUEEN + _ACE) / 2
        odds = letters @ meanings + 1e-9
        return np.asarray(odds / odds.sum())
