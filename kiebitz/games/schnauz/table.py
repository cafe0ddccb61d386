"""The table model of Schnauz: three open cards in the middle, and the hands shown at the end."""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from itertools import combinations, islice, pairwise, product

from kiebitz.decoding.costs import COSTS, MARGIN
from kiebitz.decoding.evidence import Evidence
from kiebitz.decoding.groups import Groups
from kiebitz.decoding.history import Doubt, Move, Standing
from kiebitz.decoding.observations import MIDDLE, Look, Slot
from kiebitz.decoding.table_model import SEATS, TableModel
from kiebitz.games.schnauz import showdown
from kiebitz.games.schnauz.closing import closings
from kiebitz.games.schnauz.hands import Shown, shown_in
from kiebitz.games.schnauz.memory import Memory, Round, game_of
from kiebitz.games.schnauz.readings import Comparison, compared, names
from kiebitz.i18n.phrases import phrase
from referee import Message
from referee.cards import UNSEEN
from referee.events import Call, Event, Middle, Show, Swap
from referee.game import Game
from referee.schnauz.game import Schnauz
from referee.schnauz.round import Phase

# In seconds: a turn, a hand waited for, and the least that a showdown and a deal take.
_TURN, _LAST_HAND, _BETWEEN_ROUNDS = 1.5, 6.0, 5.0
# Two cards changed may be a swap of three, half done, for this long.
_UNFINISHED = 5.0
_SWAPS_BACKWARDS, _MOST_SWAPS = 5, 4


def _namings(slots: tuple[Slot, ...], history: Round) -> list[tuple[float, tuple[str, ...]]]:
    """The two likeliest ways to name these cards."""
    options = product(*(names(slot, history.game.deck_cards).items() for slot in slots))
    ranked = sorted((sum(c for _, c in one), tuple(n for n, _ in one)) for one in options)
    return [one for one in ranked[:2] if one[0] < COSTS.card_contradicted]


def _is_blitz(hand: Shown) -> bool:
    return len({s.name for s in hand.slots if s.name[0] == "A" and s.confidence > 0.8}) == 3


def _renamed(event: Event, old: str, new: str) -> Event:
    def cards(listed: tuple[str, ...]) -> tuple[str, ...]:
        at = listed.index(old)
        return (*listed[:at], new, *listed[at + 1 :])

    if isinstance(event, Middle) and old in event.cards:
        return Middle(cards(event.cards))
    if isinstance(event, Swap) and old in event.given:
        return replace(event, given=cards(event.given))
    return event


def _swaps_of_round(history: Round) -> Iterator[tuple[int, Move, Swap]]:
    for back, (move, before) in enumerate(history.backwards()):
        if not game_of(before).round:
            return
        if isinstance(move.event, Swap):
            yield back, move, move.event


def _with_swaps_unread(history: Round) -> Round:
    edits = {}
    for back, move, swap in _swaps_of_round(history):
        if not move.is_told:
            unseen = (UNSEEN,) * len(swap.given)
            edits[back] = [replace(move, event=Swap(swap.player, unseen, unseen))]
    return (history.retold(edits) if edits else None) or history


def _against_the_clock(history: Round, move: Move) -> tuple[Doubt, ...]:
    """A first round that goes right, swap after swap, has its names the wrong way round."""
    players, swap = history.game.players, move.event
    assert isinstance(swap, Swap)
    if len(players) < 3 or move.bearing is None or history.length > 4 * len(players) + 1:
        return ()
    order = [swap.player, *(earlier.player for _, _, earlier in _swaps_of_round(history))]
    steps = {(players.index(a) - players.index(b)) % len(players) for a, b in pairwise(order)}
    if len(order) != _SWAPS_BACKWARDS or steps != {len(players) - 1}:
        return ()
    facts = phrase("ask.who-swapped"), (move.bearing, True), "player", tuple(players)
    return (Doubt(SEATS, move.time, *facts, has_no_rivals=True),)


def _has_just_swapped(history: Round, player: str) -> bool:
    last = history.last and history.last.event
    return isinstance(last, Swap) and last.player == player


def _takes_back(history: Round, player: str, given: tuple[str, ...]) -> bool:
    last = history.last and history.last.event
    is_legal = history.last and history.last.standing is Standing.LEGAL
    return (
        bool(is_legal) and isinstance(last, Swap) and (last.player, last.taken) == (player, given)
    )


def _is_in_plain_sight(seen: Evidence) -> bool:
    """Three well-read cards and nothing else are in the middle, and no hand is at work there."""
    slots, touched = (
        seen.middle.slots,
        max([seen.middle.time, *(r.time for r in seen.reaches[-1:])]),
    )
    is_read = all(slot.confidence > 0.9 and not slot.is_hidden for slot in slots)
    return len(slots) == 3 and is_read and seen.time > touched + _TURN / 3


def _haste(history: Round, player: str, given: tuple[Slot, ...]) -> float:
    """Two turns take their time, and the cards of one swap are laid without much pause."""
    first, last = given[0].since, given[-1].since
    pause, dawdled = last - history.memory.moved, max(0, last - first - _UNFINISHED)
    if _has_just_swapped(history, player):
        haste = COSTS.misreading * min(1, max(0, 1.1 - pause / _UNFINISHED))
    else:
        haste = COSTS.unlikely_silent_move * (pause < _TURN / 3)
    return haste + COSTS.late_call_per_second * dawdled


class SchnauzTable(TableModel[Memory]):
    def layout(self, game: Game) -> Groups:
        return Groups(3)

    def memory(self, game: Game, seen: Evidence) -> Memory:
        assert isinstance(game, Schnauz)
        middle = tuple(game.round.cards.middle) if game.round else ()
        known = frozenset(slot.track for slot in seen.middle.slots)
        oldest = min((slot.since for slot in seen.middle.slots), default=-1)
        memory = Memory(middle, known, oldest if game.round or not known else seen.time, oldest)
        if game.round and game.round.phase is Phase.SHOWDOWN:
            return replace(
                memory, dismissed=frozenset(s.track for p in seen.places for s in p.slots)
            )
        return memory

    def state(self, history: Round) -> Hashable:
        game, memory = game_of(history), history.memory
        if not (now := game.round):
            return game.dealer
        holders = frozenset((card, by[0]) for card, by in now.cards.taken.items())
        return frozenset(memory.middle), now.phase, *now.due, holders, now.stock

    def turn(self, history: Round) -> str | None:
        now = game_of(history).round
        return now.turn if now else None

    def silent_moves(self, history: Round) -> list[tuple[Event, float]]:
        now = game_of(history).round
        return [(Call(now.turn, "pass"), COSTS.silent_move)] if now and now.turn else []

    def after_silence(self, history: Round, move: Move, may_foul: bool = False) -> Round | None:
        """A hand that is typed ends the turns, and outweighs the swaps that the camera read."""
        if not isinstance(move.event, Show) or not game_of(history).round:
            return super().after_silence(history, move, may_foul)
        if history.objection(move.event):
            history = next(iter(closings(history, (), move.time)), history)
        if history.objection(move.event):
            return None
        return history.play(move) or _with_swaps_unread(history).play(move, may_foul)

    def _compared(self, history: Round, seen: Evidence) -> Comparison:
        return compared(history.memory.middle, seen.middle, history.game.deck_cards)

    def _new(self, history: Round, seen: Evidence) -> tuple[Slot, ...]:
        strays = self._compared(history, seen).strays
        memory = history.memory
        # A hidden card from before the last move may be long gone.
        fresh = (s for s in strays if not s.is_hidden or s.since >= memory.moved - _UNFINISHED)
        return tuple(slot for slot in fresh if slot.track not in memory.known)

    def misfit(self, history: Round, seen: Evidence) -> float:
        now = game_of(history).round
        if not now:
            fresh = len(self._fresh_middle(history, seen))
            aces = any(map(_is_blitz, self._dealt_hands(history, seen)))
            return COSTS.stray_card * (fresh + 3 * aces)
        hands = shown_in(history, seen)
        is_showdown = len(hands) >= len(now.yet_to_show) or any(map(_is_blitz, hands))
        shown = COSTS.misreading if is_showdown else COSTS.missing_card * len(hands)
        if hands and self._is_given_up(history, hands, seen):
            shown = COSTS.misreading
        match = self._compared(history, seen)
        # A middle that was cleared is laid anew card by card.
        is_being_laid = not any(match.slots) and len(match.strays) < 3
        weight = COSTS.plain_sight if _is_in_plain_sight(seen) else 1
        return shown + (COSTS.stray_card if is_being_laid else match.cost * weight)

    def public(self, history: Round, seen: Evidence) -> set[int]:
        """A hand is public once its round is scored: until then it may only be held still."""
        tracks = {slot.track for slot in seen.middle.slots}
        return tracks | history.memory.known if history.memory.scored else tracks

    def nameable(self, history: Round, seen: Evidence) -> list[Look]:
        public = self.public(history, seen)
        looks = seen.middle, *seen.places
        return [look for look in looks if all(slot.track in public for slot in look.slots)]

    def waiting(self, history: Round, seen: Evidence) -> Message | None:
        now = game_of(history).round
        if now and len(hands := shown_in(history, seen)) >= 2:
            return phrase("watch.hands", seen=len(hands), count=len(now.yet_to_show))
        return None

    def made(self, history: Round, seen: Evidence) -> Round:
        now, move = game_of(history).round, history.last
        assert move
        if not now and history.before and game_of(history.before).round:
            known = frozenset(slot.track for look in seen.looks.values() for slot in look.slots)
            return history.noting(**vars(Memory((), known, move.time, move.time)))
        if now and isinstance(move.event, Middle | Swap):
            is_new = not (history.before and game_of(history.before).round)
            began = move.time - _BETWEEN_ROUNDS if is_new else history.memory.began
            return history.noting(middle=tuple(now.cards.middle), began=began, scored=None)
        return history

    def caught_up(self, history: Round, seen: Evidence) -> Round:
        """Until the next deal, a round is scored again whenever more of its hands is seen."""
        if unexplained := self._came_and_went(history, seen):
            cost, known = COSTS.card_contradicted * len(unexplained), history.memory.known
            return history.puzzled(cost, seen.time).noting(known=known | unexplained)
        if was := history.memory.scored:
            hands = shown_in(was.before, seen)
            is_more = sum(len(hand.slots) for hand in hands) > sum(map(len, was.hands))
            ended = history.memory.began
            is_lying = any(hand.is_lying and hand.since <= ended for hand in hands)
            is_soon = seen.time < ended + _LAST_HAND * (4 if is_lying else 1)
            is_fresh = all(hand.since <= ended for hand in hands)
            if is_soon and (is_more or is_fresh and showdown.signature(hands) != was.hands):
                before = was.before.charged(history.cost - was.cost - was.before.cost)
                if before.calls == history.calls and len(hands) >= len(was.hands):
                    return before.charged(-COSTS.move)
        return history

    def _fresh_middle(self, history: Round, seen: Evidence) -> tuple[Slot, ...]:
        """Three cards laid since the last round, and none that its end left lying about."""
        memory = history.memory
        since = memory.began + (_BETWEEN_ROUNDS / 2 if memory.began >= 0 else 0)
        slots = [s for s in seen.middle.slots if s.track not in memory.known and s.since > since]
        slots = sorted(slots, key=lambda slot: (slot.is_hidden, slot.since))[:3]
        return tuple(slots) if len(slots) == 3 else ()

    def _dealt_hands(self, history: Round, seen: Evidence) -> list[Shown]:
        began = history.memory.began
        later = history.noting(began=began + 1.5 * _BETWEEN_ROUNDS) if began >= 0 else history
        return [hand for hand in shown_in(later, seen) if hand.is_lying]

    def _laid(self, history: Round, slots: tuple[Slot, ...], seen: Evidence) -> Iterator[Round]:
        """A new middle: of a new round, or in place of one that all have passed on."""
        time, is_new = max(slot.since for slot in slots), not game_of(history).round
        known, first = frozenset(slot.track for slot in slots), min(slot.since for slot in slots)
        old = [gone.time for gone in seen.left(MIDDLE) if gone.slot.name in history.memory.middle]
        # Mostly the old cards are put away before the new ones come.
        is_crowded = any(self._compared(history, seen).slots) or max(old, default=0) > first + _TURN
        history = history.charged(COSTS.hidden_move * is_crowded)
        for cost, cards in _namings(slots, history):
            if laid := self.after_silence(history, Move(Middle(cards), time)):
                passes = min(laid.cost - history.cost, COSTS.unlikely_silent_move)
                laid = laid.charged(history.cost - laid.cost + passes + cost + COSTS.move)
                began = first if is_new else history.memory.began
                # Players who lay their hands down early do so before the middle, in a late start.
                began = -1 if is_new and history.memory.began < 0 else began
                laid = laid.noting(middle=cards, known=known, began=began, scored=None)
                yield laid.noting(moved=time, laying=first, renewed=time)

    def _swap(self, history: Round, move: Move) -> Round | None:
        """Where a swap contradicts earlier ones, its cards go unnamed sooner than be a foul."""
        swap = move.event
        assert isinstance(swap, Swap)
        if len(swap.given) == 2:
            due = self.at_turn_of(history, swap.player, move.time)
            rules = [foul.rule for foul in due.game.objections(swap)] if due else []
            # Straight after another swap, they are more likely the rest of that one.
            is_apart = move.time - history.memory.moved > _UNFINISHED or not _has_just_swapped(
                history, swap.player
            )
            is_only_that = rules == ["swap-two"] and UNSEEN not in swap.given and is_apart
            ripe = replace(move, ripens=move.time + _UNFINISHED)
            return due.play(ripe, may_foul=True) if due and is_only_that else None
        if not (due := self.at_turn_of(history, swap.player, move.time)):
            return None
        unseen = (UNSEEN,) * len(swap.given)
        versions = swap, replace(swap, given=unseen), Swap(swap.player, unseen, unseen)
        for at, version in enumerate(versions):
            if played := due.play(replace(move, event=version)):
                return played.charged(COSTS.card_contradicted * (at > 0))
        return None

    def _came_and_went(self, history: Round, seen: Evidence) -> frozenset[int]:
        """Cards that lay in the middle since its last change, and that no move accounts for."""
        memory, last = history.memory, history.last and history.last.event
        if game_of(history).round:
            earliest = min(memory.moved, memory.laying) - _TURN
        else:
            earliest = memory.moved + 2 * _BETWEEN_ROUNDS if memory.began >= 0 else -1
        explained = (
            *memory.middle,
            *((*last.given, *last.taken) if isinstance(last, Swap) else ()),
        )
        return frozenset(
            gone.slot.track
            for gone in seen.left(MIDDLE)
            if earliest < gone.slot.since < gone.time - _TURN / 2
            and gone.slot.track not in memory.known
            and gone.slot.confidence > 0.9
            and gone.slot.name not in (*explained, *(slot.name for slot in seen.middle.slots))
            and seen.time > gone.time + _TURN / 2
        )

    def _swaps(self, history: Round, given: tuple[Slot, ...], seen: Evidence) -> Iterator[Round]:
        memory, now, match = history.memory, game_of(history).round, self._compared(history, seen)
        assert now
        time = max(slot.since for slot in given)
        was_blind = seen.unseen_since(min(memory.moved, time - _TURN)) > _TURN / 2
        free = [at for at, slot in enumerate(match.slots) if not slot or slot.is_hidden]
        lying = [slot for slot in match.slots if slot and not slot.is_hidden]
        is_plain = sum(map(bool, match.slots)) == len(lying) == 1 and len(match.strays) == 2
        is_plain = is_plain and lying[0].track in memory.known
        is_plain = is_plain and all(slot.confidence > 0.9 for slot in (*lying, *given))
        if len(free) < len(given) or (len(given) == 2 and not is_plain):
            return
        arms = [seen.movers(now.playing, slot.since, memory.moved - _TURN / 2) for slot in given]
        movers = arms[-1]
        staying = {slot.track for slot in (*match.slots, *given) if slot}
        is_second = memory.moved > time - _TURN
        options = []
        for places, (misread, cards) in product(
            combinations(free, len(given)), _namings(given, history)
        ):
            hidden = COSTS.hidden_move * sum(bool(match.slots[at]) for at in places)
            # A swap leaves the other cards where they lie, unless a second has come since.
            others = sum(not match.slots[at] for at in free if at not in places)
            hidden += COSTS.stray_card * max(0, others - len(match.strays) + len(given))
            for passes, player in enumerate(now.due):
                arm, bearing = max(each[player][0] for each in arms), movers[player][1]
                foretold = sum(card in now.cards.held_by(player) for card in cards)
                cost = COSTS.move + misread + hidden + arm - COSTS.card_foretold * foretold / 2
                cost += 0 if was_blind else _haste(history, player, given)
                cost += COSTS.unlikely_silent_move * _takes_back(history, player, cards)
                cost += COSTS.unseen_move * (len(given) == 2 and (bearing is None or was_blind))
                taken = tuple(memory.middle[at] for at in places)
                # After several swaps that nobody saw, it is open who took which card.
                is_open = was_blind and (len(match.strays) > len(given) or is_second)
                swap = Swap(player, cards, (UNSEEN,) * len(taken) if is_open else taken)
                options.append((cost + COSTS.silent_move * passes, cost, swap, places))
        options.sort(key=lambda option: option[0])
        for whole, cost, swap, places in options[:_MOST_SWAPS]:
            if whole > min(options[0][0] + MARGIN, match.cost + MARGIN):
                break
            move = Move(swap, time, bearing=movers[swap.player][1])
            if doubts := _against_the_clock(history, move):
                move = replace(move, doubts=doubts)
            if swapped := self._swap(history, move):
                middle = (
                    *(c for at, c in enumerate(memory.middle) if at not in places),
                    *swap.given,
                )
                swapped = swapped.charged(cost).noting(middle=middle, known=memory.known | staying)
                yield swapped.noting(moved=time, laying=given[0].since)

    def _finished_swap(self, history: Round, seen: Evidence) -> Iterator[Round]:
        """What was taken for a swap, or for two, was only the start of a larger one."""
        spoken = (pair for pair in history.backwards() if not pair[0].is_silent)
        for last, before in islice(spoken, 2):
            is_recent = seen.time - last.time < 2 * _UNFINISHED or last.standing is Standing.ALLOWED
            if not (isinstance(last.event, Swap) and is_recent) or last.is_told:
                return
            while before.last and before.last.is_silent and before.before:
                before = before.before
            new = tuple(sorted(self._new(before, seen), key=lambda slot: slot.since))
            is_larger = set(last.event.given) < {slot.name for slot in new} and len(new) <= 3
            if is_larger and before.calls == history.calls:
                waited = COSTS.move + min(COSTS.stray_card, max(0, history.cost - before.cost) / 2)
                yield from self._swaps(before.charged(waited), new, seen)

    def _read_again(self, history: Round, seen: Evidence) -> Iterator[Round]:
        """A card that lies where it did has got another name, so the move that laid it has too."""
        match, memory = self._compared(history, seen), history.memory
        pairs = list(zip(memory.middle, match.slots, strict=True))
        left = (gone.slot for gone in seen.left(MIDDLE) if gone.slot.since >= memory.began)
        were_there = {slot.name for slot in left if slot.confidence > 0.9}
        missing = [name for name, slot in pairs if not slot and name not in were_there]
        unread = [(name, slot) for name, slot in pairs if slot and name == UNSEEN]
        strays = [slot for slot in match.strays if slot.track in memory.known]
        for old, slot in (*unread, *product(missing, strays)):
            if slot.confidence < 0.8 or slot.name not in history.game.deck_cards:
                continue
            for back, (move, _) in zip(range(40), history.backwards(), strict=False):
                if (event := _renamed(move.event, old, slot.name)) != move.event:
                    if not move.is_told and (
                        again := history.retold({back: [replace(move, event=event)]})
                    ):
                        at = memory.middle.index(old)
                        middle = (*memory.middle[:at], slot.name, *memory.middle[at + 1 :])
                        yield again.noting(middle=middle).charged(COSTS.move * (old != UNSEEN))
                    break

    def _is_given_up(self, history: Round, hands: list[Shown], seen: Evidence) -> bool:
        """No more hands will come: the middle is cleared, or all but one have long been shown."""
        now = game_of(history).round
        assert now
        is_cleared = not any(self._compared(history, seen).slots)
        is_all_but_one = len(hands) >= max(1, len(now.yet_to_show) - 1)
        waited = seen.time - max(hand.since for hand in hands)
        has_waited = waited > _LAST_HAND * (1 if len(hands) > 1 else 3)
        return seen.is_over or (is_cleared and waited > _TURN) or (is_all_but_one and has_waited)

    def _endings(self, history: Round, seen: Evidence) -> Iterator[Round]:
        now, hands = game_of(history).round, shown_in(history, seen)
        assert now
        is_whole = len(hands) >= len(now.yet_to_show)
        is_settled = all(len(hand.slots) >= 3 or seen.time - hand.since > _TURN for hand in hands)
        if (is_whole and is_settled) or any(map(_is_blitz, hands)):
            yield from showdown.scored(history, hands, seen, COSTS.move)
        elif hands and self._is_given_up(history, hands, seen):
            is_little = len(hands) < len(now.yet_to_show) / 2 + 0.5
            yield from showdown.scored(history, hands, seen, COSTS.unseen_move / (2 - is_little))
        elif not hands and not any(self._compared(history, seen).slots):
            was_blind = seen.unseen_since(history.memory.moved) > _BETWEEN_ROUNDS
            cost = COSTS.unseen_move / 2 if was_blind else COSTS.misreading
            emptied = max((gone.time for gone in seen.left(MIDDLE)), default=seen.time)
            emptied = min([emptied, *(slot.since - 0.1 for slot in self._new(history, seen))])
            is_long = was_blind or seen.is_over or seen.time - emptied > _BETWEEN_ROUNDS / 2
            for ended in showdown.scored(history, [], seen, cost) if is_long else ():
                # The middle that may lie there now belongs to the next round.
                began = history.memory.moved if was_blind else emptied - _BETWEEN_ROUNDS / 2
                yield ended.noting(known=history.memory.known, began=began)

    def _dealt_blitz(self, history: Round, seen: Evidence) -> Iterator[Round]:
        for hand in filter(_is_blitz, self._dealt_hands(history, seen)):
            cards = tuple(dict.fromkeys(slot.name for slot in hand.slots if slot.name[0] == "A"))
            for player in game_of(history).still_in:
                if shown := history.play(Move(Show(player, cards[:3]), hand.since)):
                    cost = min(COSTS.other_seat, seen.seats.cost(player, hand.bearing))
                    known = frozenset(slot.track for slot in hand.slots)
                    yield shown.charged(cost).noting(
                        **vars(Memory((), known, hand.since, hand.since))
                    )

    def moves(self, history: Round, seen: Evidence) -> Iterator[Round]:
        if not game_of(history).round:
            if slots := self._fresh_middle(history, seen):
                yield from self._laid(history, slots, seen)
            yield from self._dealt_blitz(history, seen)
            return
        new = tuple(sorted(self._new(history, seen), key=lambda slot: slot.since))
        for size in (1, 2, 3):
            for given in combinations(new[:4], size):
                yield from self._swaps(history, given, seen)
        if len(new) >= 3:
            yield from self._laid(history, new[-3:], seen)
        if new:
            yield from self._finished_swap(history, seen)
        yield from self._read_again(history, seen)
        yield from self._endings(history, seen)


MODEL = SchnauzTable()
