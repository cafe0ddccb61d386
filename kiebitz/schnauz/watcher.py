"""Watch the steady table, and hand the middle and the shown hands to their judges."""

from kiebitz.i18n.phrases import phrase
from kiebitz.schnauz import layout
from kiebitz.schnauz.card_names import CardNames
from kiebitz.schnauz.chronicle import Chronicle
from kiebitz.schnauz.layout import Trio
from kiebitz.schnauz.middle import MiddleJudge, Visit
from kiebitz.schnauz.open_hands import OpenHands
from kiebitz.schnauz.showdown import Showdown
from kiebitz.seats import bearing
from kiebitz.session import questions
from kiebitz.session.announcer import Sitting, Step
from kiebitz.session.calls import LooseCall
from kiebitz.watching import Watcher
from referee import Message
from referee.cards import UNSEEN
from referee.events import Show
from vision.steady import Lying, TableView

# Seconds of stillness. Cards laid one by one are one move.
_MIDDLE_CALM = 0.9
_UNREADABLE_FOR = 1.5
_BEFORE_ASKING = 2.0
_CLEARED_AFTER = 1.8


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
        self._card_names = CardNames(asking)
        self._hands = OpenHands(self._card_names)
        # The finished round's cards, until they are cleared away.
        self._spent: list[Lying] = []
        self._spent_seen = 0.0
        self._open_cards: list[Lying] = []

    def _is_spent(self, cards: Trio) -> bool:
        names = {old.sighting.card for old in self._spent}
        return sum(card.sighting.card in names for card in cards) >= 2

    def _is_cleared(self, view: TableView, faces: list[Lying]) -> bool:
        if any(self._is_spent((card, card)) for card in faces):
            self._spent_seen = view.time
        return view.time - self._spent_seen > _CLEARED_AFTER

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

    def _catch_up(self) -> None:
        """Judge a middle that stayed unsure until the next move, now that more is known."""
        unsure, self._unsure = self._unsure, None
        if not unsure or not self._names or not self._chronicle.round:
            return
        earlier, time, arms, was_emptied = unsure
        named = self._card_names.of(earlier, [*self._names, *self._glimpse], [])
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

    def _name_at(self, card: Lying) -> str:
        """What lay at this card's place when the middle was last calm."""
        before = zip(self._places, self._names, strict=True)
        return min(before, key=lambda old: layout.apart(old[0], card))[1]

    def _watch_middle(self, view: TableView, trio: Trio, calm: float) -> None:
        now = self._chronicle.round
        if now:
            trio = tuple(sorted(trio, key=lambda c: view.motion.last_moved(c.sighting.corners)))
        expected = [*self._names, *now.cards.middle] if now else []
        named = self._card_names.of(trio, expected, list(now.cards.discarded) if now else [])
        self._glimpse = tuple(name.card if name.is_sure else UNSEEN for name in named)
        if calm < _MIDDLE_CALM:
            return
        if not all(name.is_sure for name in named):
            self._unsure = trio, self.time - calm, tuple(self._arms), self._was_emptied
            is_changed = sorted(self._glimpse) != sorted(self._names)
            if calm > _BEFORE_ASKING and is_changed:
                self._card_names.ask("ask.middle-card", trio, named, self.time)
            return
        self.asking.withdraw("ask.middle-card")
        self._catch_up()
        backs = sum(
            not card.sighting.is_face_up and layout.apart(card, trio[1]) < 4 for card in view.cards
        )
        visit = Visit(
            self._glimpse,
            self.time - calm,
            tuple(self._arms),
            self._was_emptied or backs > self._backs,
            self._has_gap,
            tuple(self._name_at(card) for card in trio if self._places),
        )
        is_news = sorted(visit.cards) != sorted(self._names)
        is_another = not set(visit.cards) & set(self._names)
        self._places, self._names, self._backs = trio, visit.cards, backs
        self._arms, self._was_emptied, self._has_gap = [], False, False
        if not is_news:
            return
        if not self.asking.is_about("ask.two-cards", "ask.who-lost"):
            self.asking.settle()
        shown = len(self._hands) + len(now.cards.shown) if now else 0
        still_lie = any(card in view.cards for card in self._hands.cards)
        if now and is_another and shown >= min(2, len(now.playing) - 1) and not still_lie:
            self._close_with_what_was_seen()
        self._hands.forget()
        self._spent = []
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
        now, (width, height) = self._chronicle.round, view.size
        centre = layout.centre_of(self._places) if self._places else (width / 2, height / 2)
        shown = [card for hand in now.cards.shown.values() for card in hand] if now else []
        known = {*shown, *self._names, *(card.sighting.card for card in self._spent)}
        self._hands.look(view, others, centre, known, now)
        if self._hands and not self.asking.is_about("ask.whose-hand", "ask.who-knocked"):
            self._try_showdown(may_ask=True)

    def _try_showdown(self, may_ask: bool) -> None:
        if hands := self._hands.complete(self._chronicle.round, self.time, may_ask):
            self.asking.withdraw("ask.hand-card")
            self._judge.play_on()
            self._spent = [*self._hands.cards, *self._open_cards]
            self._hands.forget()
            self._showdown.judge(hands, self.time)

    def see(self, view: TableView) -> None:
        if self.sitting.match.finished:
            return
        self._after_round()
        had_round = self._had_round
        self._open_cards = faces = [card for card in view.cards if card.sighting.is_face_up]
        self._note_visit(view, faces)
        self._spent_seen = self._spent_seen if self._spent else view.time
        is_awaiting_answer = had_round and bool(self._spent)
        trio = self._find_middle(view, faces) if not is_awaiting_answer or len(faces) == 3 else None
        self._is_covered = had_round and not trio and not self._spent
        if self._places and (not trio or UNSEEN in self._glimpse):
            corners = layout.corners_of(self._places)
            self._has_gap |= view.still_for(corners) > _UNREADABLE_FOR and not view.is_covered(
                corners
            )
        if trio:
            self._watch_middle(view, trio, view.still_for(layout.corners_of(trio)))
        elif self._spent and self._is_cleared(view, faces):
            if is_awaiting_answer:
                self.asking.settle()
            self._spent = []
        middle = trio or (layout.at_places(faces, self._places) if self._chronicle.round else ())
        if not self.sitting.match.finished:
            self._watch_hands(view, [card for card in faces if card not in middle])
        self._after_round()
        # One hand alone may be a glimpse.
        shown = self._hands.cards if len(self._hands) > 1 else ()
        public = [*middle, *shown, *self._spent]
        self.public = [
            card.sighting for card in view.cards if any(card.is_still(c) for c in public)
        ]

    def _after_round(self) -> None:
        had_round, self._had_round = self._had_round, bool(self._chronicle.round)
        if had_round and not self._chronicle.round:
            self._spent = self._spent or [*self._open_cards, *self._places]
            self._glimpse, self._card_names.told = (), {}
            self._hands.forget()
            self._judge.reset()

    def call(self, step: Step) -> None:
        if isinstance(show := step.event, Show):
            self._judge.play_on()
            self._hands.forget(show.cards)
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
        self.asking.settle()
        if self._hands and not self.sitting.match.finished:
            self._try_showdown(may_ask=False)
            self.asking.settle()

    def table(self) -> Message | None:
        now = self._chronicle.round
        is_recorded = now and sorted(self._glimpse) == sorted(now.cards.middle)
        is_news = self._glimpse and not self._spent and not is_recorded
        return Message("table.middle", {"cards": tuple(sorted(self._glimpse))}) if is_news else None

    def waiting(self) -> Message | None:
        if (now := self._chronicle.round) and self._hands:
            return phrase("watch.hands", seen=len(self._hands), count=len(now.yet_to_show))
        return phrase("watch.covered") if self._is_covered else None
