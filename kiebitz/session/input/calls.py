"""Calls as players make them: often without a name, and a guess without its answer."""

from collections.abc import Sequence
from dataclasses import dataclass

from kiebitz.i18n.phrases import phrase
from kiebitz.session.input.vocabulary import translated
from referee import InputError, Match, Message
from referee.afterwards.replay import after_each
from referee.events import Claim, Correction, Event, Give, Guess, Join, Lives, Reveal, players_of
from referee.notation import CORRECTIONS, FORMS, WITHOUT_PLAYER
from referee.players import find_player
from referee.schnauz.game import Schnauz

# These are no turn, so they could be anyone's.
_NEED_A_NAME = ("fold", "leave", "penalty")
_NUMBER_VERBS = ("claim", "guess")


def in_notation(words: list[str], match: Match) -> list[str]:
    """Turn `Anna klopft` or `ik zeg vijftien` into the notation's words."""
    return completed(translated(words, match), match)


def completed(words: list[str], match: Match) -> list[str]:
    """Fill in what the state of the game says."""
    return _with_reveal(_with_losers(words, match), match)


def _with_losers(words: list[str], match: Match) -> list[str]:
    """`Anna blitz` ends the round, and all others lose it."""
    game = match.timeline.game
    if not isinstance(game, Schnauz) or words[-1:] != ["blitz"] or words[0] == "lose" or words[2:]:
        return words
    if len(words) < 2 or words[0] not in game.still_in:
        raise InputError(phrase("typed.form", form=phrase("typed-form.blitz")))
    if game.rules["blitz"] != "others-lose":
        raise InputError(phrase("typed.blitz-shows"))
    return ["lose", *(name for name in game.still_in if name != words[0])]


def _with_reveal(words: list[str], match: Match) -> list[str]:
    """A number alone is the turned card while a doubt is open."""
    if len(words) == 1 and words[0].isdecimal() and Reveal(None) in match.legal_moves():
        return ["reveal", *words]
    return words


@dataclass(frozen=True)
class LooseCall:
    """`word` is a move of one word, or else claim or guess with a `number`."""

    word: str
    number: int | None = None
    player: str | None = None


def loose_call(words: Sequence[str], match: Match) -> LooseCall | None:
    """Read `knock`, `35`, `claim 35`, `Anna 35` and `Anna guess 17`; else None."""
    folded, game = [word.casefold() for word in words], match.timeline.game
    has_more = (*FORMS, *game.card_verbs, *_NEED_A_NAME)
    if len(folded) == 1 and folded[0] in game.verbs and folded[0] not in has_more:
        return LooseCall(folded[0])
    verb = next((verb for verb in _NUMBER_VERBS if verb in game.verbs), None)
    if not (verb and folded and folded[-1].isascii() and folded[-1].isdecimal()):
        return None
    # `reveal 6` is the turned card, also where a player has that name.
    if len(folded) == 2 and folded[0] in (*WITHOUT_PLAYER, *CORRECTIONS):
        return None
    names = folded[:-2] if folded[-2:-1] == [verb] else folded[:-1]
    if len(names) > 1 or len(folded[-1]) > 9:
        return None
    try:
        player = find_player(names[0], match.players) if names else None
    except InputError:
        return None
    return LooseCall(verb, int(folded[-1]), player)


def slip(step: Event | Correction | LooseCall, match: Match) -> Message | None:
    """The question to ask about a number that no card bears: it is a slip, and nobody's foul."""
    move = step.event if isinstance(step, Correction) else step
    if not isinstance(move, LooseCall | Claim | Reveal | Give | Guess):
        return None
    is_free = match.rules.get("claims") == "free" and not isinstance(move, Reveal)
    if move.number is None or move.number in match.deck or is_free:
        return None
    return phrase("typed.slip", number=move.number)


def names_one_who_was_out(correction: Correction, match: Match) -> Message | None:
    """Such a name is a slip too. Taken as it is, it would settle the move's open question."""
    event, game = correction.event, match.timeline.opening
    if not event or isinstance(event, Join | Lives) or not isinstance(game, Schnauz):
        return None
    still_in, corrected = game.still_in, match.timeline.entry_on(correction.line or 0)
    for entry in after_each(match, game):
        if entry is corrected:
            known = (*still_in, *players_of(entry.event))
            out = [name for name in players_of(event) if name not in known]
            return phrase("typed.was-out", player=out[0], players=still_in) if out else None
        still_in = game.still_in
    return None
