"""Schnauz on the page: lives, the middle, the last showdown, and one tap on the loser."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from kiebitz.games.page_parts.base import Group, Judged, PageParts
from kiebitz.games.page_parts.controls import (
    Card,
    Json,
    Line,
    button,
    pick,
    pick_cards,
    pick_player,
    pick_players,
    pick_word,
    players_button,
)
from kiebitz.i18n.phrases import phrase
from referee import BLITZ, InputError, Message, hand_value, parse_card
from referee.cards import UNSEEN
from referee.events import Event, Lose, Middle, Show, Swap
from referee.messages import say
from referee.outcomes import Ending, RoundBegun
from referee.schnauz.game import Schnauz
from referee.schnauz.hands import value_of
from referee.schnauz.round import Phase, Round
from referee.timeline import Entry
from referee.words import quoted

if TYPE_CHECKING:
    from vision.sighting import Sighting


def worth(cards: Sequence[str]) -> Message | str:
    if UNSEEN in cards:
        return ""
    value = value_of(cards)
    return phrase("call.blitz") if value == BLITZ else f"{int(value)}{'½' if value % 1 else ''}"


class Parts(PageParts[Schnauz]):
    emblem = ("Ah", "Kh", "Th")

    def player(self, name: str) -> Json:
        lives = int(self.game.rules["lives"])
        return {
            "stage": self.game.stage_of(name),
            "lives": lives,
            "left": max(0, lives - self.game.lost[name]),
            "isOut": name not in self.game.still_in,
        }

    def open_cards(self) -> Json:
        now, last = self.game.round, self.game.last_round
        hands = now.cards.shown if now else last.hands if last else {}
        return {
            "middle": list(now.cards.middle) if now else [],
            "shown": list(hands.items()),
            "values": [worth(cards) for cards in hands.values()],
            "losers": last.losers if last and not now else (),
        }

    def ending(self) -> list[Message]:
        winner = self.match.winners[0]
        return [
            phrase("ending.last-in", player=winner, count=self.player(winner)["left"]),
            phrase("ending.lives"),
        ]

    def players_of_next_game(self) -> list[str]:
        staying = [name for name in self.match.players if name not in self.game.left]
        return staying if staying[1:] else self.match.players

    @property
    def _keeps_score_only(self) -> bool:
        """With no camera this is the default, until a round is entered move by move."""
        last = self.game.last_round
        by_cards = (
            self.has_camera or self.game.round or (last and last.ending is not Ending.DECLARED)
        )
        return not by_cards

    def waiting(self) -> Message | None:
        is_due = self._keeps_score_only and not self.match.finished
        return phrase("awaited.loser", player=self.game.dealer) if is_due else None

    def prompt(self) -> Message | None:
        return phrase("pick.losers") if self._keeps_score_only else None

    def _three(self, prompt: str, **more: object) -> Json:
        return pick_cards(prompt, 3, self.game.deck_cards, **more)

    def _between_rounds(self) -> Iterator[Json]:
        names = self.game.still_in
        if not self._keeps_score_only:
            yield button("middle", "middle", self._three("middle"), main=not self.has_camera)
            yield button("lose", "lose", pick_players("losers", names))
            return
        for name in names:
            yield button("lose", "lose", quoted(name), main=True) | {"label": name}
        yield button("tie", "lose", pick_players("losers", names))
        if self.game.rules["blitz"] == "others-lose":
            others = ((" ".join(quoted(n) for n in names if n != name), name) for name in names)
            yield button("blitz", "lose", pick_word("who", others))
        yield button("every-move", "middle", self._three("middle"))

    def _in_a_round(self, now: Round) -> Iterator[Json]:
        middle, by_hand = now.cards.middle, not self.has_camera
        lying = [*middle, *(card for hand in now.cards.shown.values() for card in hand)]
        yield from self.word_calls()
        swaps = [move for move in self.match.legal_moves() if isinstance(move, Swap)]
        for player in dict.fromkeys(swap.player for swap in swaps):
            one = pick_cards("given", 1, self.game.deck_cards, gone=lying, unseen=UNSEEN)
            taken = pick_cards("taken", 1, middle, first=True)
            yield players_button("swap-one", player, "swap", one, "for", taken)
            three = self._three("given", gone=lying, unseen=UNSEEN)
            yield players_button("swap-three", player, "swap", three, "for", *middle)
        if any(isinstance(move, Middle) for move in self.match.legal_moves()):
            yield button("middle", "middle", self._three("middle", gone=lying), main=by_hand)
        aces = [card for card in ("Ac", "Ad", "Ah", "As") if card not in lying]
        if now.phase is Phase.SHOWDOWN:
            for name in now.yet_to_show:
                label, hand = phrase("call.shows", player=name), self._three("hand", gone=lying)
                yield button(label, quoted(name), "show", hand, main=by_hand)
            yield button("lose", "lose", pick_players("losers", self.game.still_in))
        elif len(aces) >= 3:
            who = pick_player("who", now.playing)
            yield button("blitz", who, "show", pick_cards("hand", 3, aces))

    def calls(self) -> Iterator[Json]:
        return self._in_a_round(self.game.round) if self.game.round else self._between_rounds()

    def scores_photo(self) -> bool:
        now = self.game.round
        return now.phase is Phase.SHOWDOWN if now else not self.has_camera

    @property
    def _showing(self) -> list[str]:
        playing = self.game.round.playing if self.game.round else self.game.still_in
        return [name for name in self.game.players if name in playing]

    def groups_in(self, sightings: "Sequence[Sighting]", size: tuple[int, int]) -> list[Group]:
        from kiebitz.games.schnauz.photo import groups_in

        return groups_in(sightings, size, len(self._showing))

    def _check_hands(self, hands: Sequence[Sequence[str]]) -> None:
        if len(hands) != len(self._showing):
            raise InputError(phrase("photo.count", count=len(hands), players=len(self._showing)))
        for card, count in Counter(card for cards in hands for card in cards).items():
            if count > 1 and card in self.game.deck_cards:
                raise InputError(self.match.worded(phrase("photo.twice", card=card)))
        for cards in hands:
            hand_value(cards, self.game.deck_cards)

    def verdict_on(self, hands: Sequence[Sequence[str]], first: str, knocker: str | None) -> Judged:
        self._check_hands(hands)
        names = self._showing
        at = names.index(first) if first in names else 0
        read = (tuple(map(parse_card, hand)) for hand in hands)
        shown = dict(zip(names[at:] + names[:at], read, strict=True))
        # The rules judge it, on a copy, so that every house rule counts.
        now = self.game.copy().round or Round(names, self.game.rules, self.game.deck_cards)
        now.cards.shown = shown
        tied = now.lowest() if now.ending() is Ending.SHOWDOWN else []
        asks = self.game.rules["tie"] == "knocker" and len(tied) > 1 and not now.closer
        now.closer = now.closer or knocker
        losers = [] if asks and knocker is None else now.losers() or []
        move = Lose(tuple(losers), tuple(shown[name] for name in names)) if losers else None
        rows = [
            {"player": name, "value": worth(cards), "hasLost": name in losers}
            for name, cards in shown.items()
        ]
        told = {
            "players": names,
            "hands": rows,
            "knockers": tied if asks else [],
            "verdict": phrase("photo.losers", players=losers, count=len(losers)) if move else "",
            "line": str(Lose(tuple(losers))) if move else "",
        }
        return Judged(told, move)

    def in_brief(self, said: Sequence[Message]) -> list[Message]:
        def players(key: str) -> list[str]:
            return [message.values["player"] for message in said if message.key == key]

        brief = [m for m in said if m.key != "schnauz.show" or not players("schnauz.show")[1:]]
        if not (losers := players("schnauz.loses"))[2:]:
            return brief
        at = [message.key for message in brief].index("schnauz.loses")
        brief = [message for message in brief if message.key != "schnauz.loses"]
        key = "summary.lose-counted" if losers[4:] else "summary.lose"
        return [*brief[:at], say(key, players=losers, count=len(losers)), *brief[at:]]

    @cached_property
    def _dealt_in(self) -> dict[int, Sequence[str]]:
        """For each move's line, who got cards in its round."""
        players: Sequence[str] = self.match.players
        found = {}
        for entry in self.match.timeline.entries:
            begun = entry.ruling.outcome(RoundBegun)
            found[entry.line] = players = begun.players if begun else players
        return found

    def other_losers(self, entry: Entry) -> Json | None:
        if not isinstance(entry.event, Lose):
            return None
        names = [name for name in self.match.players if name in self._dealt_in[entry.line]]
        return button("other-loser", "lose", pick_players("losers", names))

    def before_redeal(self) -> Message:
        last = None if self.game.round else self.game.last_round
        if last and last.losers:
            return phrase("redeal.last-round", players=last.losers, count=len(last.losers))
        return phrase("redeal.round")

    def line_for(self, verb: str, who: Json) -> Line:
        match verb:
            case "middle":
                return verb, self._three("middle", unseen=UNSEEN)
            case "swap":
                given = self._three("given", fewest=1, unseen=UNSEEN)
                taken = pick_cards("taken", 0, self.game.deck_cards, unseen=UNSEEN)
                return who, verb, given, "for", taken
            case "show":
                return who, verb, self._three("hand")
            case "lose":
                return verb, pick_players("losers", self.match.players)
            case "lives":
                counts = map(str, range(1, int(self.game.rules["lives"]) + 1))
                return who, verb, pick_word("lives", ((count, count) for count in counts))
            case "join":
                after = pick_player("after", self.match.players)
                return pick("name", "newcomer", ()), "join after", after
        return super().line_for(verb, who)

    def cards_of(self, event: Event) -> Sequence[str]:
        if isinstance(event, Swap):
            return *event.given, *event.taken
        return event.cards if isinstance(event, Middle | Show) else ()

    def with_card(self, event: Event, place: int, card: Card) -> Event:
        cards = tuple(str(card) if at == place else c for at, c in enumerate(self.cards_of(event)))
        if isinstance(event, Swap):
            return replace(event, given=cards[: len(event.given)], taken=cards[len(event.given) :])
        assert isinstance(event, Middle | Show)
        return replace(event, cards=cards)
