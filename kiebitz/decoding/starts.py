"""The histories with which the decoder goes on from a record."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from kiebitz.decoding.evidence import Evidence
from kiebitz.decoding.history import History, Move
from kiebitz.decoding.routes import judged
from kiebitz.decoding.table_model import Card, TableModel, Zone
from kiebitz.decoding.weights import Weights
from referee import Match
from referee.events import Dealer, Lives


def as_of(history: History, move: Move) -> History:
    """The history with the changes open again that its moves after this one explained."""
    cards, loose, calls = list(history.cards), history.loose, history.calls
    for later in history.last.back_to(move.depth):
        if not later.is_taken_back:
            tracks = {card.track for card in later.laid}
            cards = [card for card in cards if card.track not in tracks] + list(later.taken)
            loose += tuple(tracks - {0})
        calls += (later.call,) if later.call else ()
    return history._replace(last=move, cards=tuple(cards), loose=loose, calls=calls)


def renamed(history: History, names: Mapping[str, str]) -> History:
    """Its seats, cards and open calls, with other names for their players."""

    def zone(old: Zone) -> Zone:
        return old._replace(owner=names.get(old.owner, old.owner))

    return history._replace(
        seats=history.seats.renamed(names),
        cards=tuple(card._replace(zone=zone(card.zone)) for card in history.cards),
        places={zone(old): at for old, at in history.places.items()},
        calls=tuple(replace(c, player=names.get(c.player or "", c.player)) for c in history.calls),
    )


def _matched(expected: list[Card], history: History) -> History:
    """The record's cards take the tracks of those that lay there, by name or else by zone."""
    old, cards = sorted(history.cards, key=lambda card: card.left is not None), list[Card]()
    for is_by_name in (True, False):
        for card in list(expected):
            same = (c for c in old if (c.zone, c.is_face_up) == (card.zone, card.is_face_up))
            if twin := next((c for c in same if c.name == card.name or not is_by_name), None):
                old.remove(twin)
                expected.remove(card)
                cards.append(twin._replace(name=card.name) if card.is_face_up else twin)
    stay = (card.track for card in old if card.track and card.left is None and not card.is_face_up)
    released = (*history.released, *(card.name for card in old))
    return history._replace(
        cards=(*cards, *expected), lingering=(*history.lingering, *stay), released=released
    )


def starts(
    model: TableModel[Any], weights: Weights, match: Match, table: History, seen: Evidence
) -> Iterator[History]:
    """`table` is what was believed before. At the very start, anyone may deal or open."""
    game, events = match.timeline.game.copy(), [entry.event for entry in match.timeline.entries]
    first = Move(game, min(table.last.time, seen.time))
    history = _matched(list(model.lying(game)), table)
    known = {zone: at for zone, at in history.places.items() if events or not zone.owner}
    seats = table.seats.admitting(game.players)
    history = history._replace(
        last=first, cost=0.0, seats=seats, places=known, strays=(), lapses=(), rivals=()
    )
    yield history
    if "dealer" in game.verbs and all(isinstance(event, Dealer | Lives) for event in events):
        named = [event.name for event in events if isinstance(event, Dealer)]
        cost = weights.contrary_opener if named else weights.other_opener
        for dealer in map(Dealer, game.players):
            if dealer.name != (named or game.players[:1])[-1] and (
                after := judged(game, dealer, True)
            ):
                move = Move(after.game, first.time, first, events=(dealer,))
                yield history._replace(last=move, cost=cost)
