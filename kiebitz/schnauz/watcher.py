"""Watch the steady table, and hand the middle and the shown hands to their judges."""

from dataclasses import dataclass

from kiebitz import questions
from kiebitz.calls import LooseCall
from kiebitz.naming import Named, name_cards
from kiebitz.phrases import phrase
from kiebitz.schnauz import layout
from kiebitz.schnauz.chronicle import Chronicle
from kiebitz.schnauz.layout import Trio
from kiebitz.schnauz.middle import MiddleJudge, Visit
from kiebitz.schnauz.showdown import PATIENCE, Hand, Showdown
from kiebitz.seats import bearing, turn_between
from kiebitz.sitting import Sitting, Step
from kiebitz.watching import Watcher
from referee import Message
from referee.cards import SKAT_DECK, UNSEEN
from referee.events import Show
from referee.schnauz.hands import BLITZ, value_of
from vision.sighting import UNKNOWN
from vision.steady import Lying, TableView

# Seconds of stillness. Cards laid one by one are one move; a hand that is held is not shown.
_MIDDLE_CALM = 0.9
_HAND_CALM = 0.5
_HELD_HAND_CALM = 3.0
_BEFORE_ASKING = 2.0


@dataclass(frozen=True)
class _OpenHand:
    cards: Trio
    bearing: float

    @property
    def names(self) -> set[str]:
        return {card.sighting.card for card in self.cards} - {UNKNOWN}


class SchnauzWatcher(Watcher):
    def __init__(self, sitting: Sitting, asking: questions.Questions) -> None:
        super().__init__(sitting, asking)
        self._chronicle = Chronicle(sitting, self.seats)
        self._judge = MiddleJudge(self._chronicle, asking)
        self._showdown = Showdown(self._chronicle, asking)
        # Where the middle lies, and what it held when it was last calm.
        self._places: Trio = ()
        self._names: tuple[str, ...] = ()
        self._glimpse: tuple[str, ...] = ()
        self._unsure: tuple[Trio, float, tuple[float, ...], bool] | None = None
        self._is_covered = False
        self._arms: list[float] = []
        self._was_emptied = self._has_gap = False
        self._had_round = bool(self._chronicle.round)
        self._backs = 0
        self._hands: list[_OpenHand] = []
        self._told: dict[Lying, Named] = {}
        # The finished round's cards, until they are cleared away.
        self._spent: list[Lying] = []
        self._open_cards: list[Lying] = []

    def _name(self, cards: Trio, expected: list[str], elsewhere: list[str]) -> list[Named]:
        named = name_cards([card.sighting for card in cards], expected, elsewhere)
        for at, card in enumerate(cards):
            for old, told in self._told.items():
                if old.since == card.since and layout.apart(old, card) < 0.2:
                    named[at] = told
        return named

    def _ask_card(self, key: str, cards: Trio, named: list[Named], patience: float) -> None:
        at = min(range(len(named)), key=lambda at: named[at].confidence)
        guess = named[at].card if named[at].confidence > 0.6 else UNSEEN

        def decide(card: str | None) -> None:
            self._told[cards[at]] = Named(card or guess, 1)

        if not self.asking.is_about(key) and not self.asking.is_about("ask.two-cards"):
            others = [name.card for other, name in enumerate(named) if other != at and name.is_sure]
            message = phrase(
                key, beside=phrase("ask.beside" if others else "ask.alone", cards=others)
            )
            seen = cards[at].sighting
            likeliest = sorted(set(seen.odds) & set(SKAT_DECK), key=lambda card: -seen.odds[card])
            self.asking.ask(
                message, questions.a_card(likeliest[:4]), decide, self.time, patience, seen
            )

    def _is_spent(self, cards: Trio) -> bool:
        names = {old.sighting.card for old in self._spent}
        return sum(card.sighting.card in names for card in cards) >= 2

    def _find_middle(self, view: TableView, faces: list[Lying]) -> Trio | None:
        if self._chronicle.round and self._places:
            if trio := layout.same_middle(faces, self._places, self._names):
                return trio
            if layout.at_places(faces, self._places) or len(faces) != 3:
                return None
        last = layout.centre_of(self._places) if self._places else None
        trio = layout.new_middle(faces, view.size, last)
        if trio and self._spent:
            others = [card for card in faces if card not in trio]
            lingering = sum(self._is_spent((card, card)) for card in others)
            return None if self._is_spent(trio) or lingering > 2 else trio
        return trio

    def _note_visit(self, view: TableView, faces: list[Lying]) -> None:
        if self._places:
            corners, centre = layout.corners_of(self._places), layout.centre_of(self._places)
            self._arms += [bearing(root, centre, view.size) for root in view.arms_over(corners)]
            del self._arms[:-200]
            has_settled = sum(view.still_for(card.sighting.corners) > 0.35 for card in self._places)
            self._was_emptied |= has_settled >= 2 and not layout.at_places(faces, self._places)

    def _catch_up(self, trio: Trio) -> None:
        """Judge a middle that stayed unsure until the next move, now that more is known."""
        unsure, self._unsure = self._unsure, None
        if not unsure or not self._names or not self._chronicle.round:
            return
        earlier, time, arms, was_emptied = unsure
        named = self._name(earlier, [*self._names, *self._glimpse], [])
        cards = tuple(name.card if name.is_sure else UNSEEN for name in named)
        stayed = (set(self._names) & set(self._glimpse)) - set(cards)
        if cards.count(UNSEEN) == len(stayed) == 1:
            cards = (*(card for card in cards if card != UNSEEN), *stayed)
        if UNSEEN not in cards and sorted(cards) not in (
            sorted(self._names),
            sorted(self._glimpse),
        ):
            self._judge.judge(Visit(cards, time, arms, was_emptied))
            self._arms, self._was_emptied = self._arms[len(arms) :], False

    def _watch_middle(self, view: TableView, trio: Trio, calm: float) -> None:
        now = self._chronicle.round
        expected = [*self._names, *now.cards.middle] if now else []
        named = self._name(trio, expected, list(now.cards.discarded) if now else [])
        self._glimpse = tuple(name.card if name.is_sure else UNSEEN for name in named)
        if calm < _MIDDLE_CALM:
            return
        if not all(name.is_sure for name in named):
            self._unsure = trio, self.time - calm, tuple(self._arms), self._was_emptied
            is_changed = sorted(self._glimpse) != sorted(self._names)
            if calm > _BEFORE_ASKING and is_changed:
                self._ask_card("ask.middle-card", trio, named, patience=15)
            return
        self.asking.withdraw("ask.middle-card")
        self._catch_up(trio)
        backs = sum(
            not card.sighting.is_face_up and layout.apart(card, trio[1]) < 4 for card in view.cards
        )
        visit = Visit(
            self._glimpse,
            self.time - calm,
            tuple(self._arms),
            self._was_emptied or backs > self._backs,
            self._has_gap,
        )
        is_news = sorted(visit.cards) != sorted(self._names)
        is_another = not set(visit.cards) & set(self._names)
        self._places, self._names, self._backs = trio, visit.cards, backs
        self._arms, self._was_emptied, self._has_gap = [], False, False
        if not is_news:
            return
        if not self.asking.is_about("ask.two-cards") and not self.asking.is_about("ask.who-lost"):
            self.asking.settle()
        shown = len(self._hands) + len(now.cards.shown) if now else 0
        still_lie = any(card in view.cards for hand in self._hands for card in hand.cards)
        if now and is_another and shown >= min(2, len(now.playing) - 1) and not still_lie:
            self._close_with_what_was_seen()
        self._hands, self._spent = [], []
        if not self.sitting.match.finished:
            self._judge.judge(visit)

    def _close_with_what_was_seen(self) -> None:
        self.asking.settle()
        self._try_showdown(may_ask=False)
        self.asking.settle()
        if self._chronicle.round:
            self._showdown.give_up(self.time)
        self._judge.reset()

    def _watch_hands(self, view: TableView, others: list[Lying]) -> None:
        now = self._chronicle.round
        centre = (
            layout.centre_of(self._places) if self._places else (view.size[0] / 2, view.size[1] / 2)
        )
        shown = {card for hand in now.cards.shown.values() for card in hand} if now else set()
        for trio in layout.hands_among(others):
            names = {card.sighting.card for card in trio}
            calm = min(view.still_for(card.sighting.corners) for card in trio)
            if calm < _HAND_CALM:
                continue
            # The camera can see into a hand. Held cards are shown only once the showdown has begun.
            has_begun = shown or any(not names & hand.names for hand in self._hands)
            if layout.is_held(view, trio, centre) and not (has_begun and calm > _HELD_HAND_CALM):
                continue
            if self._is_spent(trio) or len(names & {*shown, *self._names} - {UNKNOWN}) >= 2:
                continue
            seen = bearing(layout.centre_of(trio), centre, view.size)
            self._hands = [
                old
                for old in self._hands
                if abs(turn_between(old.bearing, seen)) > 0.2 and len(names & old.names) < 2
            ] + [_OpenHand(trio, seen)]
        if (
            self._hands
            and not self.asking.is_about("ask.whose-hand")
            and not self.asking.is_about("ask.who-knocked")
        ):
            self._try_showdown(may_ask=True)

    def _try_showdown(self, may_ask: bool) -> None:
        now = self._chronicle.round
        cards = tuple(card for hand in self._hands for card in hand.cards)
        gone = [*now.cards.middle, *now.cards.discarded] if now else []
        named = self._name(cards, list(now.cards.taken) if now else [], gone)
        trios = [named[at : at + 3] for at in range(0, len(named), 3)]
        hands = [
            Hand(tuple(name.card for name in trio), hand.bearing, self.time)
            for hand, trio in zip(self._hands, trios, strict=True)
            if all(name.is_sure and name.card != UNSEEN for name in trio)
        ]
        blitz = [hand for hand in hands if value_of(hand.cards) == BLITZ]
        if not blitz and not (now and len(self._hands) == len(now.yet_to_show)):
            return
        if blitz or len(hands) == len(self._hands):
            self.asking.withdraw("ask.hand-card")
            self._judge.play_on()
            self._hands, self._spent = [], [*cards, *self._open_cards]
            self._showdown.judge(blitz[:1] or hands, self.time)
            return
        for hand, trio in zip(self._hands, trios, strict=True):
            has_waited = self.time - max(card.since for card in hand.cards) > 1
            if may_ask and has_waited and not all(name.is_sure for name in trio):
                self._ask_card("ask.hand-card", hand.cards, trio, PATIENCE)

    def see(self, view: TableView) -> None:
        if self.sitting.match.finished:
            return
        self._after_round()
        had_round = self._had_round
        self._open_cards = faces = [card for card in view.cards if card.sighting.is_face_up]
        self._note_visit(view, faces)
        is_awaiting_answer = had_round and bool(self._spent)
        trio = self._find_middle(view, faces) if not is_awaiting_answer or len(faces) == 3 else None
        self._is_covered = had_round and not trio and not self._spent
        if self._places and (not trio or UNSEEN in self._glimpse):
            corners = layout.corners_of(self._places)
            self._has_gap |= view.still_for(corners) > 1.5 and not view.is_covered(corners)
        if trio:
            self._watch_middle(view, trio, view.still_for(layout.corners_of(trio)))
        elif self._spent and not faces and view.motion.last_motion < view.time - 1:
            self.asking.settle() if is_awaiting_answer else None
            self._spent = []
        middle = trio or (layout.at_places(faces, self._places) if self._chronicle.round else ())
        if not self.sitting.match.finished:
            self._watch_hands(view, [card for card in faces if card not in middle])
        self._after_round()
        # One hand alone may be a glimpse.
        shown = [card for hand in self._hands if self._hands[1:] for card in hand.cards]
        public = [*middle, *shown, *self._spent]
        self.public = [
            card.sighting for card in view.cards if any(card.is_still(c) for c in public)
        ]

    def _after_round(self) -> None:
        had_round, self._had_round = self._had_round, bool(self._chronicle.round)
        if had_round and not self._chronicle.round:
            self._spent = self._spent or [*self._open_cards, *self._places]
            self._hands, self._glimpse, self._told = [], (), {}
            self._judge.reset()

    def call(self, step: Step) -> None:
        if isinstance(show := step.event, Show):
            self._judge.play_on()
            self._hands = [
                hand
                for hand in self._hands
                if sum(card.sighting.card in show.cards for card in hand.cards) < 2
            ]
        self._chronicle.call(step)
        self._after_round()

    def hear(self, call: LooseCall, time: float, source: str) -> None:
        self._chronicle.hear(call.word, time, source)
        self._after_round()

    def correct(self, line: str) -> None:
        self._chronicle.enter(line)
        self._judge.reset()
        self._after_round()

    def finish(self) -> None:
        """No more frames will come."""
        self.asking.settle()
        if self._hands and not self.sitting.match.finished:
            self._try_showdown(may_ask=False)
            self.asking.settle()

    def table(self) -> Message | None:
        now = self._chronicle.round
        is_recorded = now and sorted(self._glimpse) == sorted(now.cards.middle)
        is_news = self._glimpse and not self._spent and not is_recorded
        return Message("table.middle", {"cards": self._glimpse}) if is_news else None

    def waiting(self) -> Message | None:
        if (now := self._chronicle.round) and self._hands:
            return phrase("watch.hands", seen=len(self._hands), count=len(now.yet_to_show))
        return phrase("watch.covered") if self._is_covered else None
