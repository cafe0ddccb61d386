"""Which of a history's open changes can make up an act, and what that costs."""

import cmath
from collections.abc import Iterator, Sequence
from itertools import combinations, product
from typing import NamedTuple

from kiebitz.decoding import places
from kiebitz.decoding.evidence import Evidence, Track
from kiebitz.decoding.history import History
from kiebitz.decoding.scorer import NEAR, Scorer
from kiebitz.decoding.seats import Seats
from kiebitz.decoding.table_model import ROW, SPREAD, STACK, Card, Cards
from referee.cards import UNSEEN

# Cards that cost more than this at their place are not tried, nor more than a few too many.
_OUT_OF_PLACE, _SPARE = 10.0, 1
_MOST_READINGS = 10
_LEAST_ODDS, _PARTLY_UNREAD, _SURE_SHAPE = 0.008, 0.05, 0.8


class Match(NamedTuple):
    cost: float
    cards: tuple[Card, ...]
    # With what these cards show of the seats.
    seats: Seats | None = None


def _by_age(card: Card) -> int:
    return card.track


def _is_succession(tracks: Sequence[Track]) -> bool:
    """Whether one was out of sight for good before another was seen: they never showed together."""
    gone = [track.hidden or track.left for track in tracks if track.left is not None]
    return bool(gone) and min(gone) < max(track.noticed for track in tracks)


def is_deal(lays: Sequence[Cards]) -> bool:
    return bool(lays) and all(cards.zone.layout == ROW and not cards.is_face_up for cards in lays)


class Matcher:
    """For one history at one moment."""

    def __init__(self, history: History, seen: Evidence, scorer: Scorer) -> None:
        self._history, self._seen, self._scorer = history, seen, scorer
        self.centre = places.centre_of(history.places, seen.centre)
        self._loose = [seen.tracks[serial] for serial in history.loose]
        self.is_blind = seen.is_blind or bool(seen.gap_before(seen.time - 1, seen.time))

    def _unseen(self, cards: Cards) -> float:
        return self._scorer.unseen(cards.zone, cards.is_face_up, self.is_blind)

    def _taking(self, card: Card, cards: Cards, is_called: bool) -> float | None:
        """A card that lies in plain sight was not taken, unless a call says so."""
        if card.left is not None and card.track:
            return self._scorer.weights.replaced * (card.left == card.pushed)
        track = self._seen.tracks.get(card.track)
        if not card.track and card.is_face_up:
            return min(self._unseen(cards), self._scorer.weights.replaced)
        if not track or track.hidden is not None or self._seen.is_blind:
            return self._unseen(cards)
        return self._unseen(cards) + self._scorer.weights.lingering if is_called else None

    def taken(self, cards: Cards | None, is_called: bool) -> list[Match]:
        if cards is None:
            return [Match(0.0, ())]
        if cards.zone not in self._history.places and not (self._seen.is_blind or cards.is_face_up):
            return []
        offered: dict[object, tuple[float, Card]] = {}
        # A whole middle may be pushed aside face up.
        is_whole = cards.size > 2
        table = (
            c._replace(left=c.left or c.pushed) if is_whole else c for c in self._history.cards
        )
        for at, card in enumerate(sorted(table, key=lambda c: c.left or 1e12)):
            is_there = card.zone == cards.zone and card.is_face_up == cards.is_face_up
            if is_there and (cost := self._taking(card, cards, is_called)) is not None:
                # Closed cards of one shape can stand for each other.
                kind = at if card.is_face_up else card.name
                if kind not in offered or cost < offered[kind][0]:
                    offered[kind] = cost, card
        return [
            Match(sum(cost for cost, _ in some), tuple(sorted((c for _, c in some), key=_by_age)))
            for some in combinations(offered.values(), cards.size)
        ]

    def laid(self, lays: tuple[Cards, ...]) -> list[Match]:
        if not lays:
            return [Match(0.0, ())]
        if is_deal(lays):
            return list(self._rows(lays))
        (cards,), history, place = lays, self._history, self._scorer.place
        zone = cards.zone
        is_hand = zone.layout == SPREAD and zone.owner
        if is_hand and any(card.zone == zone for card in history.cards):
            return []
        if zone.layout == ROW and zone not in history.places:
            return []
        near = [
            (cost, track.serial, track)
            for track in self._loose
            if track.is_face_up == cards.is_face_up
            and (cost := place(history, zone, [track.at], self.centre)) < _OUT_OF_PLACE
        ]
        best = [track for *_, track in sorted(near)[: 2 * cards.size + _SPARE]]
        # On a pile, the cards of later moves must not crowd out the one that came next.
        later = (track for *_, track in near if track.since > history.last.end)
        tracks = sorted(best + [t for t in sorted(later)[: zone.layout == STACK] if t not in best])
        left_out = self._scorer.weights.left_out
        offered = max(
            [0, *(left_out - cost / 2 for cost, _, t in near if t.since > history.last.end)]
        )
        unseen, found = Card(zone, UNSEEN, cards.is_face_up), []
        for size in range(bool(is_hand), cards.size + 1):
            for some in combinations(tracks, size):
                at, lacking = [track.at for track in some], cards.size - size
                cost = place(history, zone, at, self.centre) if at else 0.0
                if cost < _OUT_OF_PLACE:
                    laid = (Card(zone, t.name, t.is_face_up, t.serial, t.at, t.left) for t in some)
                    cost += lacking * self._unseen(cards) + left_out * _is_succession(some)
                    others = (track.at for track in tracks if lacking and track not in some)
                    is_beside = any(abs(a - b) < NEAR[SPREAD] for a in others for b in at)
                    cost += left_out * is_beside if at else offered
                    found.append(Match(cost, (*laid, *[unseen] * lacking)))
        return found

    def _row(self, cards: Cards, line: list[Track], centre: complex) -> Match:
        """Cards that the row lacks are missing from the start."""
        right = places.rightwards(places.ends(track.at for track in line), centre)
        closed = sorted((t for t in line if not t.is_face_up), key=lambda t: (t.at / right).real)
        laid = [
            Card(
                cards.zone,
                t.name if t.odds.get(t.name, 0) > _SURE_SHAPE else UNSEEN,
                False,
                t.serial,
                t.at,
            )
            for t in closed
        ]
        lacking, time = max(0, cards.size - len(laid)), max(track.since for track in line)
        missing = Card(cards.zone, UNSEEN, False, 0, places.mean([t.at for t in line]), time)
        cost = self._unseen(cards) * lacking + self._scorer.weights.misfit * (
            len(laid) > cards.size
        )
        return Match(cost, (*laid[: cards.size], *[missing] * lacking))

    def _rows(self, lays: tuple[Cards, ...]) -> Iterator[Match]:
        """The longest lines are the rows. They go round as the seats do, from any of them."""
        lying = [track for track in self._loose if track.left is None]
        is_due = 2 * len(lying) > sum(cards.size for cards in lays)
        if not is_due or any(cards.zone in self._history.places for cards in lays):
            return
        lines = places.lines(lying, max(cards.size for cards in lays))[: len(lays)]
        if len(lines) < len(lays) or len(lines[-1]) < min(3, *(cards.size for cards in lays)):
            return
        middles = [places.mean([track.at for track in line]) for line in lines]
        centre = places.mean(middles) if len(lines) > 1 else self.centre
        bearings = (cmath.phase(middle - centre) for middle in middles)
        ring = sorted(zip(bearings, lines, strict=True), key=lambda pair: pair[0])
        for first in range(len(ring)):
            cost, laid, seats = 0.0, tuple[Card, ...](), self._history.seats
            for cards, (bearing, line) in zip(lays, ring[first:] + ring[:first], strict=True):
                row, owner = self._row(cards, line, centre), cards.zone.owner
                cost += row.cost + self._scorer.weights.seat * seats.misfit(owner, bearing)
                laid, seats = laid + row.cards, seats.seen(owner, bearing)
            yield Match(cost, laid, seats)

    def _names(self, card: Card) -> list[tuple[float, Card]]:
        """The card as it was read, and as it may be otherwise, each with its cost."""
        found = [(0.0, card)]
        if track := self._seen.tracks.get(card.track):
            unread = track.unread * (track.unread > _PARTLY_UNREAD)
            for name, share in (*track.odds.items(), (UNSEEN, unread)):
                if name != card.name and share > _LEAST_ODDS:
                    found.append((self._scorer.reading(track, name), card._replace(name=name)))
        return found

    def readings(self, laid: tuple[Card, ...]) -> list[Match]:
        """The cards as they were read, and the likeliest other ways to read them."""
        if len(laid) > 3:
            return [Match(0.0, laid)]
        ways = product(*map(self._names, laid))
        found = (Match(sum(c for c, _ in way), tuple(card for _, card in way)) for way in ways)
        return sorted(found, key=lambda match: match.cost)[:_MOST_READINGS]
