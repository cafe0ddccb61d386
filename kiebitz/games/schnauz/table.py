"""What the moves of Schnauz do to the table."""

from collections.abc import Hashable, Iterator

from kiebitz.decoding.table_model import (
    SPREAD,
    Act,
    Card,
    Cards,
    Filled,
    Sight,
    TableModel,
    Zone,
    names,
)
from kiebitz.games.schnauz import showdown
from referee.cards import UNSEEN
from referee.events import Call, Event, Lose, Middle, Show, Swap
from referee.outcomes import Outcome, RoundEnded, RoundVoided
from referee.schnauz.game import Schnauz

MIDDLE = Zone(SPREAD)
_THREE = (UNSEEN,) * 3


class SchnauzTable(TableModel[Schnauz]):
    fouls = ("swap-two", "not-in-deck", "false-schnauz")

    def moves(self, game: Schnauz) -> Iterator[Event]:
        yield from game.legal_moves()
        # A Blitz is shown at any time.
        yield from (
            Show(name, ()) for name in (game.round.yet_to_show if game.round else game.still_in)
        )
        yield from [Lose(())] if game.round else []

    def acts(self, game: Schnauz, move: Event) -> Iterator[Act]:
        match move:
            case Middle() if game.round:
                yield Act(move, Cards(MIDDLE, 3), (Cards(MIDDLE, 3),), takes_first=True)
            case Middle():
                yield Act(move, None, (Cards(MIDDLE, 3),), dealt_by=game.dealer)
                yield Act(move, is_silent=True, is_rare=True)
            case Swap(player, _, taken):
                for size in (1, 2) if len(taken) == 1 else (3,):
                    cards = Cards(MIDDLE, size)
                    yield Act(
                        Swap(player, _THREE[:size], _THREE[:size]), cards, (cards,), by=player
                    )
            case Show(player):
                yield Act(move, None, (Cards(Zone(SPREAD, player), 3),), is_private=True)
            case Call(player, word):
                call = Call(player, word, is_anonymous=word == "knock")
                yield Act(call, is_silent=word != "schnauz")
            case Lose():
                yield Act(move, is_forced=True)

    def filled(self, game: Schnauz, act: Act, sight: Sight) -> Iterator[Filled]:
        laid = names(sight.laid)
        match act.move:
            case Middle() if set(laid) != {UNSEEN} or any(card.track for card in sight.laid):
                yield Filled((Middle(laid),))
            case Swap(player) if game.round and not set(laid) & set(names(sight.taken)) - {UNSEEN}:
                foretold = len(set(laid) & set(game.round.cards.held_by(player)))
                yield Filled((Swap(player, laid, names(sight.taken)),), foretold=foretold)
            case Show(player, due):
                yield from showdown.shown(game, player, sight, is_due=bool(due))
            case Lose():
                yield from showdown.losers(game, sight)

    def lying(self, game: Schnauz) -> Iterator[Card]:
        if game.round:
            yield from (Card(MIDDLE, name) for name in game.round.cards.middle)
            for player, hand in game.round.cards.shown.items():
                yield from (Card(Zone(SPREAD, player), name) for name in hand)

    def clears(self, outcome: Outcome, zone: Zone) -> bool:
        return isinstance(outcome, RoundEnded | RoundVoided)

    def state(self, game: Schnauz) -> Hashable:
        if not (now := game.round):
            return game.dealer
        held = frozenset((card, holder) for card, (holder, _) in now.cards.taken.items())
        turns = now.phase, *now.due, frozenset(now.passers), frozenset(now.passed_last)
        return game.dealer, turns, held, frozenset(now.cards.shown), now.stock, now.promise


MODEL = SchnauzTable()
