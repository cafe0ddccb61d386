"""Kraak de code on the page: both codes, a row to play a turn on, and the hints."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from kiebitz.games.page_parts.base import PageParts
from kiebitz.games.page_parts.controls import (
    Json,
    Line,
    pick,
    pick_number,
    pick_word,
    players_button,
)
from kiebitz.i18n.phrases import phrase
from referee import Message
from referee.cards import UNSEEN
from referee.events import Event, Give, Guess, Redeal, Row
from referee.explaining import explain_shape
from referee.kraak_de_code.code import LENGTH
from referee.kraak_de_code.game import KraakDeCode
from referee.words import quoted

_GAP = pick("gaps", "gap", range(LENGTH + 1))


class Parts(PageParts[KraakDeCode]):
    emblem = (15, "circle", 30)
    labels = {"dealer": "opener"}

    def _opened_by(self, name: str) -> int:
        return len(self.game.codes[self.game.opponent(name)].open_places)

    def _awarded_to(self, name: str) -> int:
        return self.game.penalties[self.game.opponent(name)]

    def player(self, name: str) -> Json:
        opened, awarded = self._opened_by(name), self._awarded_to(name)
        detail = phrase(
            "board.opened-awarded" if awarded else "board.opened", opened=opened, count=awarded
        )
        return super().player(name) | {"detail": detail}

    def _code(self, owner: str) -> Json:
        code = self.game.codes[owner]
        cards = [
            {"number": card, "isGiven": card not in code.opened.values()}
            if isinstance(card, int)
            else {"back": card}
            for card in code.layout()
        ]
        return {"owner": owner, "cards": cards}

    def open_cards(self) -> Json:
        return {"codes": [self._code(owner) for owner in self.game.players]}

    def ending(self) -> list[Message]:
        winner = self.match.winners[0]
        why = phrase(
            "ending.cracked-awarded" if self._awarded_to(winner) else "ending.cracked",
            player=winner,
            other=self.game.opponent(winner),
            opened=self._opened_by(winner),
            count=self._awarded_to(winner),
        )
        return [why, phrase("ending.opened")]

    def before_redeal(self) -> Message:
        return phrase("redeal.kraak-de-code")

    @cached_property
    def _awaits_shapes(self) -> bool:
        """Before the first turn. Play that has begun without them is not held up."""
        last = self.match.timeline.last
        has_begun = last and not isinstance(last.event, Row | Redeal)
        return not has_begun and bool(self.missing_row())

    def waiting(self) -> Message | None:
        return phrase("awaited.shapes") if self._awaits_shapes else None

    def missing_row(self) -> Json | None:
        """First that of the code on which the turn is played."""
        told: set[str] = set()
        for entry in (each for each in self.match.timeline.entries if each.ruling.accepted):
            if isinstance(entry.event, Redeal):
                told.clear()
            elif isinstance(entry.event, Row):
                told.add(entry.event.player)
        owners = self.game.opponent(self.game.turn), self.game.turn
        owner = next((name for name in owners if name not in told), None)
        if self.has_camera or not owner:
            return None
        label = phrase("call.backs", player=owner)
        return players_button(label, owner, "row", self.pick_shapes(LENGTH))

    @property
    def _may_give(self) -> bool:
        return not self.match.view.numbers

    def _not_face_up(self) -> list[int]:
        lying = {card for code in self.game.codes.values() for card in code.layout()}
        return sorted(number for number in self.game.deck if number not in lying)

    def calls(self) -> Iterator[Json]:
        for call in () if self._awaits_shapes else self.word_calls():
            yield call | {"isMain": self.has_camera}
        if self.has_camera and self._may_give:
            gift = pick_number("gift", self._not_face_up())
            yield players_button("give", self.game.turn, "give", gift, "after", _GAP)

    def numbers(self) -> Json | None:
        if not self.has_camera or self._may_give:
            return None
        return {
            "verb": "guess",
            "prompt": phrase("pick.guessed"),
            "options": self.match.view.numbers,
        }

    def _row(self) -> Json:
        """The opponent's six places, and the cards given into the seven gaps around them."""
        code = self.game.codes[self.game.opponent(self.game.turn)]
        return {
            "owner": code.owner,
            "places": [
                {"number": code.opened.get(at), "isOpen": at in code.open_places, "back": shape}
                for at, shape in enumerate(code.shapes)
            ],
            "gaps": [
                sorted(number for number, below in code.given.items() if below == gap)
                for gap in range(LENGTH + 1)
            ],
        }

    def turn(self) -> Json | None:
        if self.has_camera or self._awaits_shapes:
            return None
        return self._row() | {
            "player": self.game.turn,
            "who": quoted(self.game.turn),
            "isGiving": self._may_give,
            "numbers": sorted(self.game.deck),
            "options": self._not_face_up() if self._may_give else self.match.view.numbers,
        }

    def hints(self) -> Json | None:
        if self.game.rules["hints"] != "yes" or self._awaits_shapes:
            return None
        row = self._row()
        cards = [
            {"place": at + 1, "back": place["back"], "numbers": sorted(numbers)}
            for at, (place, numbers) in enumerate(
                zip(row["places"], self.match.possible(row["owner"]), strict=True)
            )
            if not place["isOpen"]
        ]
        shapes = dict.fromkeys(card["back"] for card in cards if self.game.explains)
        deck = self.match.deck
        reasons = [explain_shape(shape, deck) for shape in shapes if shape in deck.values()]
        return {"owner": row["owner"], "cards": cards, "reasons": reasons}

    def likely_answers(self, kind: str, choices: Sequence[str]) -> list[str]:
        code = self.game.codes[self.game.opponent(self.game.turn)]
        opened = {str(place + 1) for place in code.open_places} if kind == "place" else set()
        return [choice for choice in choices if choice not in opened]

    def line_for(self, verb: str, who: Json) -> Line:
        match verb:
            case "row":
                return who, verb, self.pick_shapes(LENGTH)
            case "give":
                return who, verb, pick_number("gift", self.game.deck), "after", _GAP
            case "guess":
                hits = [(f"hit {n}", phrase("call.hit", place=n)) for n in range(1, LENGTH + 1)]
                answer = pick_word("answer", [("miss", phrase("call.miss")), *hits])
                return who, verb, pick_number("guessed", self.game.deck, unseen=UNSEEN), answer
        return super().line_for(verb, who)

    def cards_of(self, event: Event) -> Sequence[int | None]:
        match event:
            case Guess(_, number) | Give(_, int(number)):
                return (number,)
        return ()
