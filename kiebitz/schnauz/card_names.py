"""Name the cards on a Schnauz table, asking the players about those that stay unsure."""

from collections.abc import Collection

from kiebitz.i18n.phrases import phrase
from kiebitz.naming import Named, name_cards
from kiebitz.schnauz import layout
from kiebitz.schnauz.layout import Trio
from kiebitz.session import questions
from referee.cards import SKAT_DECK, UNSEEN
from vision.steady import Lying

_PATIENCE = 15.0
# With no answer, a card counts as its best guess from this confidence up, and else as unseen.
_GOOD_GUESS = 0.6


class CardNames:
    def __init__(self, asking: questions.Questions) -> None:
        self._asking = asking
        self.told: dict[Lying, Named] = {}

    def of(self, cards: Trio, expected: Collection[str], elsewhere: Collection[str]) -> list[Named]:
        named = name_cards([card.sighting for card in cards], expected, elsewhere)
        for at, card in enumerate(cards):
            for old, told in self.told.items():
                if old.since == card.since and layout.apart(old, card) < 0.2:
                    named[at] = told
        return named

    def ask(self, key: str, cards: Trio, named: list[Named], time: float) -> None:
        """About the least sure of the cards."""
        if self._asking.is_about(key, "ask.two-cards"):
            return
        at = min(range(len(named)), key=lambda at: named[at].confidence)
        guess = named[at].card if named[at].confidence > _GOOD_GUESS else UNSEEN

        def decide(card: str | None) -> None:
            self.told[cards[at]] = Named(card or guess, 1)

        others = [name.card for other, name in enumerate(named) if other != at and name.is_sure]
        message = phrase(key, beside=phrase("ask.beside" if others else "ask.alone", cards=others))
        seen = cards[at].sighting
        likeliest = sorted(set(seen.odds) & set(SKAT_DECK), key=lambda card: -seen.odds[card])
        self._asking.ask(message, questions.a_card(likeliest[:4]), decide, time, _PATIENCE, seen)
