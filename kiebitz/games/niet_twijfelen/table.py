"""What the moves of Niet twijfelen do to the table."""

from collections.abc import Hashable, Iterator

from kiebitz.decoding.table_model import (
    ROW,
    STACK,
    Act,
    Card,
    Cards,
    Filled,
    Number,
    Sight,
    TableModel,
    Zone,
    number_of,
)
from kiebitz.games import rows
from referee.cards import UNSEEN
from referee.events import Call, Claim, Event, Reveal, Row
from referee.niet_twijfelen.game import NietTwijfelen
from referee.outcomes import Outcome, PileBoxed, RoundVoided, Verdict

PILE = Zone(STACK)


class NietTwijfelenTable(TableModel[NietTwijfelen]):
    fouls = (
        *("wrong-shape", "claim-wrong-shape", "claim-too-low", "claim-below-card"),
        *("opener-lied", "opener-not-lowest", "not-next-higher"),
    )
    has_backs = True

    def moves(self, game: NietTwijfelen) -> Iterator[Event]:
        yield from (move for move in game.legal_moves() if not isinstance(move, Claim))
        yield Row("", ())
        # A misread back must not stop the game, so these two are tried even if they seem illegal.
        if not game.doubter:
            yield Claim(game.turn, None)
            yield from [Call(game.turn, "pass")] if game.pile else []

    def acts(self, game: NietTwijfelen, move: Event) -> Iterator[Act]:
        match move:
            case Row():
                yield rows.deal({name: hand.size for name, hand in game.hands.items()})
            case Claim(player):
                row, pile = Cards(Zone(ROW, player), 1, False), Cards(PILE, 1, False)
                yield Act(move, row, (pile,), by=player, number=Number.WITH_IT)
            case Call(player, "doubt"):
                yield Act(move, None, (Cards(PILE),), mostly_by=player)
                yield Act(move)
            case Reveal():
                yield Act(move, None, (Cards(PILE),), mostly_by=game.doubter or "")
            case Call(_, "pass"):
                yield Act(move, is_silent=True, is_forced=True)

    def _claims(self, game: NietTwijfelen, player: str, sight: Sight) -> Iterator[Filled]:
        """The back was seen twice, in the row and on the pile."""
        shapes = {card.name for card in (*sight.taken, *sight.laid)} - {UNSEEN}
        # The referee compares a number only with the last, which may not have been heard.
        is_unheard = game.pile and game.pile[-1].named is None and game.rules["claims"] != "free"
        heard = max(play.named or 0 for play in game.pile) if is_unheard else 0
        misfits = (len(shapes) > 1) + (sight.number is not None and sight.number < heard)
        for shape in [*sorted(shapes), None][: max(1, len(shapes))]:
            yield Filled((Claim(player, sight.number, shape=shape),), misfits)

    def _verdicts(self, game: NietTwijfelen, act: Act, card: Card) -> Iterator[Filled]:
        doubt = (act.move,) if isinstance(act.move, Call) else ()
        named, number = game.pile[-1].named, number_of(card)
        for verdict in ("bluff", "truth"):
            is_open = None in (named, number)
            if is_open or (named == number) == (verdict == "truth"):
                # Of all the cards that may be turned over, only one is the number named.
                foretold, chance = not is_open and named == number, 0.5 if is_open else 1
                yield Filled((*doubt, Reveal(number, verdict)), foretold=foretold, chance=chance)

    def filled(self, game: NietTwijfelen, act: Act, sight: Sight) -> Iterator[Filled]:
        match act.move:
            case Row():
                is_told = any(hand.plays or any(hand.shapes) for hand in game.hands.values())
                yield Filled(() if is_told else rows.lines(sight))
            case Claim(player):
                yield from self._claims(game, player, sight)
            case _:
                yield from self._verdicts(game, act, sight.laid[0])

    def lying(self, game: NietTwijfelen) -> Iterator[Card]:
        for name, hand in game.hands.items():
            shapes = [
                s for s in sorted(set(filter(None, hand.shapes))) for _ in range(hand.fewest_of(s))
            ]
            for shape in (shapes + [UNSEEN] * hand.size)[: hand.size]:
                yield Card(Zone(ROW, name), shape, False)
        yield from (Card(PILE, play.shape or UNSEEN, False) for play in game.pile[-1:])

    def clears(self, outcome: Outcome, zone: Zone) -> bool:
        return isinstance(outcome, RoundVoided) or (
            zone == PILE and isinstance(outcome, Verdict | PileBoxed)
        )

    def state(self, game: NietTwijfelen) -> Hashable:
        top = (game.pile[-1].named, game.pile[-1].player) if game.pile else None
        return game.turn, game.doubter, len(game.passers), len(game.pile), game.shape, top


MODEL = NietTwijfelenTable()
