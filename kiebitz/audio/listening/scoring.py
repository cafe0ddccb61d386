"""How likely Whisper finds each call as the whole text of a sound."""

from collections import defaultdict
from dataclasses import dataclass, field
from math import exp

import numpy as np

from kiebitz.audio.listening import wordings
from kiebitz.audio.listening.judging import OTHER_WORD
from kiebitz.audio.listening.whisper import Branch, Whisper
from referee.number_deck import HIGHEST_NUMBER

_BEAM = 12
# Log-probabilities: how far below the best call, and how low at all, a branch is still followed.
_BEAM_DEPTH, _HOPELESS = 6.0, -9.0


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
        (self._end,) = whisper.tokens("<|endoftext|>")
        marks = [whisper.tokens(mark)[0] for mark in ".!?"]
        for call, text in wordings.spellings(language, range(HIGHEST_NUMBER + 1)):
            tree = self._tree
            for token in whisper.tokens(f" {text}"):
                tree = tree.after.setdefault(token, _Tree())
            tree.call = call
            tree.after |= {mark: _Tree(call) for mark in marks}

    def _leaving(self, tree: _Tree, branch: Branch) -> float:
        """The score of the likeliest next word that belongs to no call."""
        others = branch.following[: self._end].copy()
        others[list(tree.after)] = -np.inf
        return float(others.max())

    def chances(self, sound: np.ndarray) -> dict[str, float]:
        """What these lack to make one is spread over all other sentences."""
        decoding = self._whisper.listen(sound * (0.5 / max(float(np.abs(sound).max()), 1e-4)))
        chances: dict[str, float] = defaultdict(float)
        front = [(0.0, self._tree, decoding.grow([(None, self._opening)])[0])]
        floor = _HOPELESS
        while True:
            shoots: list[tuple[float, _Tree, Branch, int]] = []
            for score, tree, branch in front:
                other = exp(score + self._leaving(tree, branch))
                chances[OTHER_WORD] = max(chances[OTHER_WORD], other)
                if tree.call:
                    whole = score + float(branch.following[self._end])
                    chances[tree.call] += exp(whole)
                    floor = max(floor, whole - _BEAM_DEPTH)
                for token, rest in tree.after.items():
                    shoots.append((score + float(branch.following[token]), rest, branch, token))
            shoots.sort(key=lambda shoot: -shoot[0])
            if not (shoots := [shoot for shoot in shoots[:_BEAM] if shoot[0] > floor]):
                return dict(chances)
            grown = decoding.grow([(branch, [token]) for _, _, branch, token in shoots])
            front = [(*shoot[:2], branch) for shoot, branch in zip(shoots, grown, strict=True)]
