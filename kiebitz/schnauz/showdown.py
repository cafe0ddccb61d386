"""Give the shown hands to their players, and close the round."""

from collections.abc import Sequence
from dataclasses import dataclass

from kiebitz.i18n.phrases import phrase
from kiebitz.schnauz import stories
from kiebitz.schnauz.chronicle import Chronicle
from kiebitz.schnauz.stories import Story
from kiebitz.session import questions
from kiebitz.session.announcer import Step
from referee.events import Call, Dealer, Redeal, Show
from referee.players import clockwise_after
from referee.schnauz.hands import BEST_SUM, BLITZ, value_of
from referee.schnauz.round import Phase

PATIENCE = 20.0
# In minus log odds: a card in another hand than the story has it, and a lead too small to trust.
_CONTRADICTION = 6.0
_CLEAR_LEAD = 2.0


@dataclass(frozen=True)
class Hand:
    cards: tuple[str, ...]
    bearing: float
    time: float


Owners = dict[str, Hand]


def _contradicted(story: Story, owners: Owners) -> set[str]:
    assert story.game.round
    known = story.game.round.cards
    cards = {
        card
        for card, (by, _) in known.taken.items()
        if by in owners and card not in owners[by].cards
    }
    for player, hand in owners.items():
        cards |= {card for card in hand.cards if known.elsewhere(card, player)}
    return cards


def _lowest(owners: Owners) -> list[str]:
    values = {player: value_of(hand.cards) for player, hand in owners.items()}
    return [player for player, value in values.items() if value == min(values.values())]


class Showdown:
    def __init__(self, chronicle: Chronicle, asking: questions.Questions) -> None:
        self._chronicle, self._asking = chronicle, asking

    def _fit(self, owners: Owners) -> tuple[float, Story]:
        by_seat = sum(
            self._chronicle.seats.misfit(name, hand.bearing) for name, hand in owners.items()
        )
        fits = [
            (story.cost + by_seat + _CONTRADICTION * len(_contradicted(story, owners)), story)
            for story in self._chronicle.stories
            if story.game.round
        ]
        return min(fits, key=lambda fit: fit[0], default=(by_seat, self._chronicle.stories[0]))

    def _seatings(self, hands: Sequence[Hand]) -> list[Owners]:
        now, game = self._chronicle.round, self._chronicle.game
        players = [name for name in game.still_in if not now or name in now.yet_to_show]
        if len(hands) == 1:
            return [{player: hands[0]} for player in players]
        ring = sorted(hands, key=lambda hand: hand.bearing)
        return [
            dict(zip(clockwise_after(player, players), ring, strict=True)) for player in players
        ]

    def judge(self, hands: Sequence[Hand], time: float) -> None:
        """`hands` are all that were still to be shown, or one Blitz."""
        ranked = sorted(
            ((self._fit(o)[0], o) for o in self._seatings(hands)), key=lambda fit: fit[0]
        )
        (cost, owners), rivals = ranked[0], ranked[1:2]
        if not rivals or rivals[0][0] - cost >= _CLEAR_LEAD:
            return self._find_knocker(owners, time)
        hand = owners[_lowest(owners)[0]]

        def decide(player: str | None) -> None:
            told = (owners for _, owners in ranked if player and owners.get(player) is hand)
            self._find_knocker(next(told, owners), time)

        players = questions.one_of([name for _, owners in ranked for name in owners])
        return self._asking.ask(
            phrase("ask.whose-hand", cards=hand.cards), players, decide, time, PATIENCE
        )

    def _find_knocker(self, owners: Owners, time: float) -> None:
        now, lowest = self._chronicle.round, _lowest(owners)
        if not (now and now.phase is Phase.TURNS and now.rules["tie"] == "knocker" and lowest[1:]):
            return self._close(owners, time, None)

        def decide(knocker: str | None) -> None:
            # Unanswered, nobody is singled out, if anyone else can have knocked.
            others = (name for name in now.due if name not in lowest)
            self._close(owners, time, knocker or next(others, None))

        return self._asking.ask(
            phrase("ask.who-knocked"), questions.one_of(now.playing), decide, time, PATIENCE
        )

    def _lead_up(
        self, story: Story, owners: Owners, time: float, knocker: str | None
    ) -> list[Step]:
        best = max(owners, key=lambda player: value_of(owners[player].cards))
        value, now = value_of(owners[best].cards), story.game.round
        if (
            not now
            or value == BLITZ
            or (value == BEST_SUM and now.rules["thirty-one"] == "at-once")
        ):
            return []
        options = [story.closing(time, knocker)]
        if value == BEST_SUM:
            called = [*story.passes_before(best, time), stories.inferred(best, "schnauz", time)]
            if closed := story.then(called):
                options.append(called + closed.closing(time))
        return next((steps for steps in options if story.then(steps)), [])

    def _close(self, owners: Owners, time: float, knocker: str | None) -> None:
        chronicle, story = self._chronicle, self._fit(owners)[1]
        if story.steps:
            chronicle.tell([story])
        # A misread card is far likelier than a cheat, and nobody is accused on an inference.
        doubtful = _contradicted(story, owners) if chronicle.round else set()
        if doubtful and chronicle.forget(doubtful, time):
            chronicle.sitting.remark(time, phrase("watch.does-not-add-up", cards=sorted(doubtful)))
        lead_up = self._lead_up(Story(chronicle.game), owners, time, knocker)
        if lead_up:
            chronicle.enter(*lead_up)
        for player, hand in sorted(owners.items(), key=lambda item: -value_of(item[1].cards)):
            chronicle.seats.learn(player, hand.bearing)
            if not chronicle.enter(Step(Show(player, hand.cards), time, "camera")):
                refusal = chronicle.sitting.match.fouls[-1]
                if chronicle.game.can_allow(refusal):
                    chronicle.enter(f"@{time:.1f} allow source=camera")

    def give_up(self, time: float) -> None:
        """The cards were cleared away before all hands were seen."""
        chronicle, game = self._chronicle, self._chronicle.game
        following = next(
            name for name in clockwise_after(game.dealer, game.players) if name in game.still_in
        )
        chronicle.enter(
            *(Step(event, time, "turn-order", True) for event in (Redeal(), Dealer(following)))
        )

        def decide(loser: str | None) -> None:
            if loser:
                chronicle.enter(Step(Call(loser, "penalty"), time, "typed"))

        self._asking.ask(
            phrase("ask.who-lost"), questions.one_of(game.still_in), decide, time, 6 * PATIENCE
        )
