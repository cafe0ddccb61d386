"""The hands that were laid open in a round, whose they may be, and what they may be worth."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, product

from kiebitz.decoding.costs import COSTS, MARGIN
from kiebitz.decoding.evidence import Evidence
from kiebitz.decoding.observations import MIDDLE, Slot
from kiebitz.games.schnauz.memory import Round, game_of
from kiebitz.games.schnauz.readings import names
from referee.cards import UNSEEN
from referee.schnauz.hands import BLITZ, value_of

# A group that lay for less than this, in seconds, was only on its way somewhere.
_FLEETING = 1.3
# The cards of an old middle come to rest within this many seconds of the new one.
_PUT_ASIDE = 1.0
_MOST_SLOTS, _MOST_READINGS = 5, 12


@dataclass(frozen=True)
class Shown:
    """Open cards in front of one seat."""

    slots: tuple[Slot, ...]
    bearing: float
    is_lying: bool

    @property
    def since(self) -> float:
        return max(slot.since for slot in self.slots)


@dataclass(frozen=True)
class Hand:
    """One reading of a player's cards. `unread` is the track of a card that was not read."""

    cards: tuple[str, ...]
    shown: Shown | None = None
    unread: Slot | None = None
    proves: tuple[int, str] | None = None


Reading = tuple[float, dict[str, Hand]]


def shown_since(began: float, moved: float, middle: Sequence[str], seen: Evidence) -> list[Shown]:
    """Cards laid in this round that still lie there, or did after its last swap."""
    if (key := ("shown", began, moved, *middle)) in seen.derived:
        return list(seen.derived[key])
    found = [(slot, look, not slot.is_hidden) for look in seen.places for slot in look.slots]
    found = [each for each in found if each[2] or each[0].since > moved]
    found += [
        (gone.slot, gone.look, False)
        for gone in seen.gone
        if gone.look.zone != MIDDLE and moved < gone.slot.since < gone.time - _FLEETING
    ]
    groups: dict[str, list[tuple[Slot, float, bool]]] = {}
    taken = set(middle)
    # Gathering lays the same cards down again, so each counts where it lay first.
    for slot, look, is_lying in sorted(found, key=lambda each: (not each[2], each[0].since)):
        if slot.since > began and not (slot.confidence > 0.8 and slot.name in taken):
            taken |= {slot.name} if slot.confidence > 0.8 else set()
            groups.setdefault(look.zone, []).append((slot, look.bearing or 0, is_lying))
    shown: list[Shown] = []
    for group in sorted(groups.values(), key=len, reverse=True):
        slots, bearings, lying = zip(*group[:_MOST_SLOTS], strict=True)
        seat = seen.seats.nearest(list(seen.seats.bearings), bearings[0])
        for at, other in enumerate(shown):
            is_same_seat = seen.seats.nearest(list(seen.seats.bearings), other.bearing) == seat
            if is_same_seat and len(other.slots) + len(slots) <= 3:
                shown[at] = Shown(other.slots + slots, other.bearing, other.is_lying or any(lying))
                break
        else:
            shown.append(Shown(slots, bearings[0], any(lying)))
    # Two cards that are gone again were more likely in a fan, held still for a moment.
    seen.derived[key] = shown = [one for one in shown if len(one.slots) >= 3 - one.is_lying]
    return shown


def shown_in(history: Round, seen: Evidence) -> list[Shown]:
    memory, now = history.memory, game_of(history).round
    recorded = {card for hand in now.cards.shown.values() for card in hand} if now else set()

    def is_news(shown: Shown) -> bool:
        is_put_aside = now and shown.since < memory.renewed + _PUT_ASIDE
        placed = recorded | now.cards.discarded if now and is_put_aside else recorded
        return (
            sum(slot.name in placed or slot.track in memory.dismissed for slot in shown.slots) < 2
        )

    return list(filter(is_news, shown_since(memory.began, memory.moved, memory.middle, seen)))


def _omitted(slot: Slot) -> float:
    """The cost that a slot beyond a hand's three is no card."""
    return 1 + 3 * slot.confidence**20


def _hands(
    history: Round, player: str, shown: Shown, answer: str | None
) -> list[tuple[float, Hand]]:
    game = game_of(history)
    assert game.round
    cards, deck = game.round.cards, game.deck_cards
    options: dict[tuple[str, ...], tuple[float, Hand]] = {}
    held = cards.held_by(player)
    for slots in combinations(shown.slots, min(3, len(shown.slots))):
        omitted = sum(_omitted(slot) for slot in shown.slots if slot not in slots)
        for chosen in product(*(names(slot, deck).items() for slot in slots)):
            read = [name for name, _ in chosen if name != UNSEEN]
            if len(set(read)) < len(read):
                continue
            lacking = [card for card in held if card not in read]
            # The swaps give away what the camera cannot read.
            hand = [*read, *lacking, *([answer] if answer else []), *[UNSEEN] * 3][:3]
            conflicts = sum(card not in hand for card in held)
            conflicts += sum(bool(cards.elsewhere(card, player)) for card in read)
            cost = omitted + sum(cost for _, cost in chosen) + conflicts * COSTS.card_contradicted
            cost -= COSTS.card_foretold * (len(held) - len(lacking))
            pairs = zip(slots, chosen, strict=True)
            unread = next((slot for slot, (name, _) in pairs if name == UNSEEN), None)
            is_proof = len(read) == 2 and len(lacking) == 1 and not conflicts
            proves = (unread.track, lacking[0]) if unread and is_proof else None
            if cost < options.get(key := tuple(sorted(hand)), (float("inf"),))[0]:
                options[key] = cost, Hand(tuple(hand), shown, unread, proves)
    ranked = sorted(options.values(), key=lambda option: option[0])
    return [option for option in ranked[:4] if option[0] < ranked[0][0] + MARGIN]


def card_question(history: Round, player: str) -> str:
    return f"card {player} {history.memory.began:.0f}"


def readings(history: Round, shown: list[Shown], seen: Evidence) -> list[Reading]:
    """The likeliest ways to give the shown hands to the players, and to name their cards."""
    now = game_of(history).round
    assert now
    players, beam = now.yet_to_show, list[Reading]([(0, {})])
    for group in shown:
        options = [
            (min(COSTS.other_seat, seen.seats.cost(player, group.bearing)) + cost, player, hand)
            for player in players
            for cost, hand in _hands(
                history, player, group, seen.answers.get(card_question(history, player))
            )
        ]
        grown = [(cost + COSTS.other_seat * len(group.slots) / 2, hands) for cost, hands in beam]
        grown += [
            (cost + more, hands | {player: hand})
            for cost, hands in beam
            for more, player, hand in options
            if player not in hands
        ]
        beam = sorted(grown, key=lambda reading: reading[0])[: 2 * _MOST_READINGS]
    # A hand that came wholly from the middle is known, even if it is thrown in.
    held = {player: tuple(now.cards.held_by(player)) for player in players}
    is_showdown = any(len(group.slots) >= 3 for group in shown)
    known = {p: Hand(cards) for p, cards in held.items() if len(cards) == 3 and is_showdown}
    likely = (reading for reading in beam[:_MOST_READINGS] if reading[0] < beam[0][0] + MARGIN)
    return [(cost, known | hands) for cost, hands in likely]


@lru_cache(maxsize=256)
def _values(known: tuple[str, ...], free: tuple[str, ...]) -> tuple[float, float]:
    values = [value_of([*known, *more]) for more in combinations(free, 3 - len(known))]
    return min(values), max(values)


def free_cards(history: Round, hands: dict[str, Hand]) -> tuple[str, ...]:
    game = game_of(history)
    taken = {*history.memory.middle, *(card for hand in hands.values() for card in hand.cards)}
    return tuple(str(card) for card in game.deck_cards if card not in taken)


def possible_losers(history: Round, hands: dict[str, Hand]) -> Iterator[tuple[str, ...]]:
    """Each set of losers that the cards leave possible, where some hand is not known whole."""
    now, free = game_of(history).round, free_cards(history, hands)
    assert now
    known = {name: hand.cards for name, hand in hands.items()} | now.cards.shown
    spans = {}
    for player in now.playing:
        cards = tuple(card for card in known.get(player, ()) if card != UNSEEN)
        held = tuple(now.cards.held_by(player))
        # A hand that is thrown in may count as lowest whatever it holds.
        spans[player] = (
            _values(cards, free) if cards else (0, _values(held, free)[1] if held else BLITZ)
        )
    ceiling = min(highest for _, highest in spans.values())
    low = [player for player, (lowest, _) in spans.items() if lowest <= ceiling]
    fixed = tuple(player for player in low if spans[player][0] == spans[player][1])
    yield from ((player,) for player in low if player not in fixed)
    if fixed:
        yield fixed
