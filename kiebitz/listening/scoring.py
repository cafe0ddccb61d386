"""How likely Whisper finds each call as the whole text of a sound."""

from collections import defaultdict
from dataclasses import dataclass, field
from math import exp

import numpy as np

from kiebitz.listening import wordings
from kiebitz.listening.whisper import Branch, Whisper
from referee.number_deck import HIGHEST_NUMBER

_BEAM, _BEAM_DEPTH, _HOPELESS = 10, 8.0, -18.0


@dataclass
class _Tree:
    """The spellings, token by token. `call` is the one that is complete here."""

    call: str | None = None
    after: dict[int, "_Tree"] = field(default_factory=dict)


class Scorer:
    def __init__(self, whisper: Whisper, language: str) -> None:
        self._whisper, self._tree = whisper, _Tree()
        task = f"<|startoftranscript|><|{language}|><|transcribe|><|notimestamps|>"
        self._opening = whisper.tokens(f"<|startofprev|> {wordings.CONTEXT[language]}{task}")
        self._endings = [whisper.tokens(end)[0] for end in (".", "!", "?", "<|endoftext|>")]
        for call, text in wordings.spellings(language, range(HIGHEST_NUMBER + 1)):
            tree = self._tree
            for token in whisper.tokens(f" {text}"):
                tree = tree.after.setdefault(token, _Tree())
            tree.call = call

    def chances(self, sound: np.ndarray) -> dict[str, float]:
        """What these lack to make one is the chance that something else was said."""
        loud = sound * (0.5 / max(float(np.abs(sound).max()), 1e-4))
        decoding = self._whisper.listen(loud)
        chances: dict[str, float] = defaultdict(float)
        front = [(0.0, self._tree, decoding.grow([(None, self._opening)])[0])]
        best = _HOPELESS
        while True:
            shoots: list[tuple[float, _Tree, Branch, int]] = []
            for score, tree, branch in front:
                if tree.call:
                    whole = score + float(np.logaddexp.reduce(branch.following[self._endings]))
                    chances[tree.call] += exp(whole)
                    best = max(best, whole)
                for token, rest in tree.after.items():
                    shoots.append((score + float(branch.following[token]), rest, branch, token))
            shoots.sort(key=lambda shoot: -shoot[0])
            shoots = [s for s in shoots[:_BEAM] if s[0] > max(_HOPELESS, best - _BEAM_DEPTH)]
            if not shoots:
                return dict(chances)
            grown = decoding.grow([(branch, [token]) for _, _, branch, token in shoots])
            front = [(s[0], s[1], branch) for s, branch in zip(shoots, grown, strict=True)]
