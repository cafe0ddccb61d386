"""What a closed card of a code can still be, from public knowledge alone."""

from collections.abc import Sequence

from kiebitz.i18n.phrases import phrase
from referee import InputError, Match, Message
from referee.kraak_de_code.game import KraakDeCode
from referee.players import find_player

_MOST_LISTED = 8


def hints(words: Sequence[str], match: Match) -> list[Message]:
    """`words` follow `hint`: the code's owner, the card's place, both or neither."""
    game = match.timeline.game
    if not isinstance(game, KraakDeCode) or match.rules["hints"] != "yes":
        raise InputError("hints need Kraak de code with --rule hints=yes")
    names = [word for word in words if not word.isdecimal()]
    owner = find_player(" ".join(names), match.players) if names else game.opponent(game.turn)
    possible = dict(enumerate(match.possible(owner), 1))
    closed = [place for place in possible if place - 1 not in game.codes[owner].open_places]
    wanted = [int(word) for word in words if word.isdecimal()] or closed
    if not wanted or not set(wanted) <= set(closed):
        raise InputError(f"the closed cards of {owner} are: {' '.join(map(str, closed)) or 'none'}")
    said = []
    for place in wanted:
        numbers = sorted(possible[place])
        span = {"low": min(numbers, default=0), "high": max(numbers, default=0)}
        key = "hint.listed" if len(numbers) <= _MOST_LISTED else "hint.range"
        said.append(
            phrase(key, player=owner, place=place, numbers=numbers, count=len(numbers), **span)
        )
    return said
