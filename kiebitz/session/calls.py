"""Calls as players make them: often without a name, and a guess without its answer."""

from collections.abc import Sequence
from dataclasses import dataclass

from referee import InputError, Match
from referee.players import find_player

_WORDS = ("pass", "knock", "schnauz", "doubt", "exchange")
_NUMBER_VERBS = {"niet-twijfelen": "claim", "kraak-de-code": "guess"}

_SPOKEN = {
    "pass": "passes passe passt passen schiebe schiebt schieben pas past schuif schuift",
    "knock": "knocks klopfe klopft klopfen klop klopt kloppen",
    "doubt": "doubts zweifle zweifelt zweifeln twijfel twijfelt twijfelen",
    "exchange": "exchanges tausche tauscht tauschen ruil ruilt ruilen",
}


def in_notation(words: list[str], match: Match) -> list[str]:
    """Turns `Anna klopft` or `ik pas` into the notation's words, and leaves other lines alone."""
    last = "".join(words[-1:]).casefold()
    verb = next((verb for verb, spoken in _SPOKEN.items() if last in (verb, *spoken.split())), None)
    if not verb or len(words) > 2:
        return words
    nobody = {"i", "ich", "ik"} - set(map(str.casefold, match.players))
    return [*(word for word in words[:-1] if word.casefold() not in nobody), verb]


@dataclass(frozen=True)
class LooseCall:
    """`word` is one of _WORDS, or else claim or guess with a `number`."""

    word: str
    number: int | None = None
    player: str | None = None


def loose_call(words: Sequence[str], match: Match) -> LooseCall | None:
    """Reads `knock`, `35`, `claim 35`, `Anna 35` and `Anna guess 17`; else None."""
    folded, verb = [word.casefold() for word in words], _NUMBER_VERBS.get(match.game)
    if len(folded) == 1 and folded[0] in _WORDS and folded[0] in match.timeline.game.verbs:
        return LooseCall(folded[0])
    if not (verb and folded and folded[-1].isascii() and folded[-1].isdecimal()):
        return None
    names = folded[:-2] if folded[-2:-1] == [verb] else folded[:-1]
    if len(names) > 1 or len(folded[-1]) > 9:
        return None
    try:
        return LooseCall(
            verb, int(folded[-1]), find_player(names[0], match.players) if names else None
        )
    except InputError:
        return None
