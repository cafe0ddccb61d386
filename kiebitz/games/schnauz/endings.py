"""When a round of Schnauz is over."""

from collections.abc import Iterator

from kiebitz.decoding.costs import COSTS
from kiebitz.decoding.evidence import Evidence
from kiebitz.decoding.history import Move
from kiebitz.decoding.observations import MIDDLE
from kiebitz.games.schnauz import middle, showdown
from kiebitz.games.schnauz.hands import Shown, shown_in
from kiebitz.games.schnauz.memory import BETWEEN_ROUNDS, LAST_HAND, TURN, Memory, Round, game_of
from referee.events import Show


def is_blitz(hand: Shown) -> bool:
    return len({s.name for s in hand.slots if s.name[0] == "A" and s.confidence > 0.8}) == 3


def dealt_hands(history: Round, seen: Evidence) -> list[Shown]:
    began = history.memory.began
    later = history.noting(began=began + 1.5 * BETWEEN_ROUNDS) if began >= 0 else history
    return [hand for hand in shown_in(later, seen) if hand.is_lying]


def is_given_up(history: Round, hands: list[Shown], seen: Evidence) -> bool:
    """No more hands will come: the middle is cleared, or all but one have long been shown."""
    now = game_of(history).round
    assert now
    # Other cards in its place are swaps that this history lacks, unless a gap hid the clearing.
    is_bare = len(seen.middle.lying) < 2 or seen.unseen_since(history.memory.moved) > TURN
    is_cleared = is_bare and not any(middle.comparison(history, seen).slots)
    # One hand may be a fan held still, while a middle that all have passed on is replaced.
    if len(hands) == 1 and not seen.unseen_since(history.memory.moved):
        is_cleared &= all(seen.time > gone.time + BETWEEN_ROUNDS for gone in seen.left(MIDDLE))
    is_all_but_one = len(hands) >= max(1, len(now.yet_to_show) - 1)
    waited = seen.time - max(hand.since for hand in hands)
    has_waited = waited > LAST_HAND * (1 if len(hands) > 1 else 3)
    return seen.is_over or (is_cleared and waited > TURN) or (is_all_but_one and has_waited)


def of_round(history: Round, seen: Evidence) -> Iterator[Round]:
    now, hands = game_of(history).round, shown_in(history, seen)
    assert now
    is_whole = len(hands) >= len(now.yet_to_show)
    is_settled = all(len(hand.slots) >= 3 or seen.time - hand.since > TURN for hand in hands)
    if (is_whole and is_settled) or any(map(is_blitz, hands)):
        yield from showdown.scored(history, hands, seen, COSTS.move)
    elif hands and is_given_up(history, hands, seen):
        is_little = len(hands) < len(now.yet_to_show) / 2 + 0.5
        yield from showdown.scored(history, hands, seen, COSTS.unseen_move / (2 - is_little))
    elif not hands and not any(middle.comparison(history, seen).slots):
        was_blind = seen.unseen_since(history.memory.moved) > BETWEEN_ROUNDS
        cost = COSTS.unseen_move / 2 if was_blind else COSTS.misreading
        emptied = max((gone.time for gone in seen.left(MIDDLE)), default=seen.time)
        emptied = min([emptied, *(slot.since - 0.1 for slot in middle.new_cards(history, seen))])
        is_long = was_blind or seen.is_over or seen.time - emptied > BETWEEN_ROUNDS / 2
        for ended in showdown.scored(history, [], seen, cost) if is_long else ():
            # The middle that may lie there now belongs to the next round.
            began = history.memory.moved if was_blind else emptied - BETWEEN_ROUNDS / 2
            yield ended.noting(known=history.memory.known, began=began)


def is_played_on(history: Round, seen: Evidence) -> bool:
    """The scored round's middle has changed as if by a swap."""
    if not (was := history.memory.scored) or not middle.is_in_plain_sight(seen):
        return False
    staying = [slot for slot in seen.middle.slots if slot.name in was.before.memory.middle]
    return 0 < len(staying) < 3 and any(slot.since < history.memory.began for slot in staying)


def reopened(history: Round, seen: Evidence) -> Iterator[Round]:
    """What was taken for a showdown were hands held still."""
    was = history.memory.scored
    if was and is_played_on(history, seen) and was.before.calls == history.calls:
        slots = *(s for look in seen.places for s in look.slots), *(g.slot for g in seen.gone)
        before = was.undone(history).noting(dismissed=frozenset(slot.track for slot in slots))
        yield before.charged(COSTS.hidden_move)


def dealt_blitz(history: Round, seen: Evidence) -> Iterator[Round]:
    for hand in filter(is_blitz, dealt_hands(history, seen)):
        cards = tuple(dict.fromkeys(slot.name for slot in hand.slots if slot.name[0] == "A"))
        for player in game_of(history).still_in:
            if shown := history.play(Move(Show(player, cards[:3]), hand.since)):
                cost = min(COSTS.other_seat, seen.seats.cost(player, hand.bearing))
                known = frozenset(slot.track for slot in hand.slots)
                yield shown.charged(cost).noting(**vars(Memory((), known, hand.since, hand.since)))
