"""Which calls make sense now, and whether a number came with a card."""

from enum import Enum, auto
from math import inf

from kiebitz.session.running_game import RunningGame
from referee import Match
from referee.events import Claim
from referee.kraak_de_code.game import KraakDeCode
from referee.niet_twijfelen.game import NietTwijfelen
from referee.number_deck import numbers_of

# Seconds from a card to its number. A guess takes more thought than a claim.
_CLAIM_WITHIN, _GUESS_WITHIN = 4.0, 12.0


class Moment(Enum):
    RIGHT = auto()
    # A number is due, but no card shows that this was it.
    UNPROVEN = auto()
    # Table talk, unless the camera is about to see a card.
    WRONG = auto()


def _claims(game: NietTwijfelen) -> set[int]:
    """Whoever speaks: passes may have been silent, and the card may already be recorded."""
    named = [play.named for play in game.pile if play.named is not None]
    standing = named[-1] if named and game.rules["claims"] == "rising" else -1
    shape = game.shape if game.pile else None
    return {number for number in numbers_of(game.deck, shape) if number > standing}


def expected_calls(match: Match) -> set[str]:
    game = match.timeline.game
    if isinstance(game, NietTwijfelen):
        numbers = _claims(game)
    else:
        numbers = set(match.deck) if isinstance(game, KraakDeCode) else set()
    return {*match.view.calls, *map(str, numbers)}


def _card_lacks_number(match: Match, since: float) -> bool:
    """A number that was refused leaves its card wanting another."""
    for entry in reversed(match.timeline.entries):
        if not entry.dropped:
            claim = entry.event
            is_open = isinstance(claim, Claim) and (
                claim.number is None or not entry.ruling.accepted
            )
            return is_open and (entry.time or 0) >= since
    return False


def _moment_of_guess(match: Match, game: KraakDeCode, number: int, is_beside_card: bool) -> Moment:
    if not match.view.numbers:
        return Moment.WRONG
    # Players read out the card that they give.
    if any(number in code.given for code in game.codes.values()):
        return Moment.UNPROVEN
    # With an empty hand, a turn is only a guess.
    return Moment.RIGHT if is_beside_card or not all(game.in_hand.values()) else Moment.UNPROVEN


def moment_of_number(
    running: RunningGame, number: int, start: float, is_plain: bool, last: float
) -> Moment:
    """It was said at `start`, and is plain if legal and sure. A number last counted at `last`."""
    match, game = running.sitting.match, running.sitting.match.timeline.game
    if not isinstance(game, NietTwijfelen | KraakDeCode):
        return Moment.WRONG
    if not running.watcher:
        return Moment.UNPROVEN if match.view.numbers else Moment.WRONG
    played = -inf if running.watcher.played_at is None else running.watcher.played_at
    if isinstance(game, KraakDeCode):
        return _moment_of_guess(match, game, number, played > max(last, start - _GUESS_WITHIN))
    if _card_lacks_number(match, start - _CLAIM_WITHIN):
        return Moment.RIGHT
    # Hands also go to the pile to turn a card over, and then players read its number out. That
    # number is never a legal next one, so only others need to wait until the card is seen.
    is_moving = played > max(last + 1, start - 1)
    is_open = bool(game.pile) and not game.doubter
    return Moment.RIGHT if is_plain and is_moving and is_open else Moment.WRONG
