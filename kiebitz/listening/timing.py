"""Which calls make sense now, and whether a number came with a card."""

from enum import Enum, auto

from kiebitz.listening.ear import Heard
from kiebitz.running import RunningGame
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


def moment_of_number(running: RunningGame, heard: Heard, is_plain: bool, last: float) -> Moment:
    """`is_plain`: the number is legal and was heard surely. `last`: when one last counted."""
    match, game = running.sitting.match, running.sitting.match.timeline.game
    if not isinstance(game, NietTwijfelen | KraakDeCode):
        return Moment.WRONG
    if not running.watcher:
        return Moment.UNPROVEN if match.view.numbers else Moment.WRONG
    played = running.watcher.played_at
    if isinstance(game, KraakDeCode):
        if played is not None and played > max(last, heard.start - _GUESS_WITHIN):
            return Moment.RIGHT if match.view.numbers else Moment.WRONG
        if not match.view.numbers:
            return Moment.WRONG
        # With an empty hand, a turn is only a guess.
        return Moment.UNPROVEN if all(game.in_hand.values()) else Moment.RIGHT
    if _card_lacks_number(match, heard.start - _CLAIM_WITHIN):
        return Moment.RIGHT
    # Hands also go to the pile to turn a card over, and then players read its number out. That
    # number is never a legal next one, so only others need to wait until the card is seen.
    is_moving = played is not None and played > max(last + 1, heard.start - 1)
    is_open = bool(game.pile) and not game.doubter
    return Moment.RIGHT if is_plain and is_moving and is_open else Moment.WRONG
