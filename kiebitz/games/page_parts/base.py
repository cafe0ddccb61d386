"""A game's parts of the page, worked out from its legal moves and its public view."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, TypeVar, cast

from kiebitz.games import registry
from kiebitz.games.page_parts.controls import (
    Card,
    Json,
    Line,
    button,
    pick,
    pick_cards,
    pick_number,
    pick_player,
    players_button,
    text_or,
)
from kiebitz.i18n.phrases import phrase
from referee import Match, Message
from referee.cards import PLAYING, UNSEEN
from referee.events import Call, CardMove, Event, verb_of
from referee.game import Game
from referee.number_deck import SHAPES
from referee.timeline import Entry

if TYPE_CHECKING:
    from vision.sighting import Sighting

Rules = TypeVar("Rules", bound=Game)


class Group(NamedTuple):
    """Cards that lie together in a photo."""

    cards: "list[Sighting]"
    is_hand: bool


class Judged(NamedTuple):
    """What the page shows of a photo's hands, and the move that scores them, once it is known."""

    shown: Json
    move: Event | None = None


class PageParts(Generic[Rules]):
    """Enough to play any game. A game's own subclass draws and offers more.

    All that it returns is public knowledge.
    """

    # Three cards for the start page: names, numbers, or the shapes of backs.
    emblem: ClassVar[tuple[Card, ...]] = ()
    # Buttons that are not called after their verb.
    labels: ClassVar[Mapping[str, str]] = {}

    def __init__(self, match: Match, has_camera: bool = False) -> None:
        self.match, self.has_camera = match, has_camera
        self.game = cast(Rules, match.timeline.game)

    def player(self, name: str) -> Json:
        """What the scoreboard shows beside the name."""
        return {"points": self.match.scores[name]}

    def open_cards(self) -> Json:
        return {"lines": self.match.view.table}

    def ending(self) -> list[Message]:
        """Why the winners won, and what the numbers mean."""
        return []

    def players_of_next_game(self) -> list[str]:
        return self.match.players

    def waiting(self) -> Message | None:
        """The headline, where the page waits for something else than the rules do."""
        return None

    def prompt(self) -> Message | None:
        """The question that the main buttons answer."""
        return None

    def word_calls(self) -> Iterator[Json]:
        """A button for each one-word move. It asks who, where several players may make it."""
        callers = defaultdict(list)
        for move in self.match.legal_moves():
            if isinstance(move, Call):
                callers[move.word].append(move.player)
        # In a fixed order, so that no button moves from under a finger.
        for word in sorted(callers, key=self.game.verbs.index):
            names = callers[word]
            if names[1:]:
                yield button(word, pick_player("who", names), word, main=True)
            else:
                yield players_button(word, names[0], word, main=True)

    def pick_any_card(self, prompt: str = "which", among: Iterable[Card] = ()) -> Json:
        cards = list(among) or self.game.deck_cards
        if self.game.deck_kind == PLAYING:
            return pick_cards(prompt, 1, cards)
        return pick_number(prompt, map(int, cards))

    def _card_calls(self, moves: Sequence[CardMove]) -> Iterator[Json]:
        alike = defaultdict(list)
        for move in moves:
            alike[move.player, move.word, len(move.cards)].append(move.cards)
        for (player, word, _), options in alike.items():
            picks = []
            for cards in zip(*options, strict=True):
                is_hidden = None in cards or UNSEEN in cards
                picks.append(self.pick_any_card(among=() if is_hidden else dict.fromkeys(cards)))
            yield players_button(word, player, word, *picks, main=True)

    def calls(self) -> Iterator[Json]:
        """The buttons for what is legal now."""
        moves = self.match.legal_moves()
        yield from self.word_calls()
        yield from self._card_calls([move for move in moves if isinstance(move, CardMove)])
        for move in moves:
            if not isinstance(move, Call | CardMove):
                yield button(verb_of(move), str(move)) | {"label": str(move)}

    def numbers(self) -> Json | None:
        """Numbers that one tap names."""
        return None

    def turn(self) -> Json | None:
        """A drawn row to play the turn on."""
        return None

    def hints(self) -> Json | None:
        return None

    def scores_photo(self) -> bool:
        """Whether a photo of the hands could end the round now."""
        return False

    def groups_in(self, sightings: "Sequence[Sighting]", size: tuple[int, int]) -> list[Group]:
        """The hands in such a photo and what else lies there, clockwise from its bottom edge."""
        return []

    def verdict_on(self, hands: Sequence[Sequence[str]], first: str, knocker: str | None) -> Judged:
        """`first` holds the first hand. `knocker` is None until the players have been asked."""
        return Judged({})

    def in_brief(self, said: Sequence[Message]) -> list[Message]:
        """A ruling for the banner, without what the scoreboard and the open cards show."""
        return list(said)

    def other_losers(self, entry: Entry) -> Json | None:
        """The button that corrects who lost by this move."""
        return None

    def before_redeal(self) -> Message:
        """What a new deal keeps, and what it undoes."""
        return phrase("redeal.any")

    def redeal(self) -> Json:
        return button("redeal", "redeal") | {"asks": self.before_redeal()}

    def missing_row(self) -> Json | None:
        """The button that asks for the shapes of a row, where the game needs them."""
        return None

    def likely_answers(self, kind: str, choices: Sequence[str]) -> list[str]:
        """The answers to a question that are worth a button."""
        return list(choices)

    def pick_shapes(self, count: int) -> Json:
        shapes = [shape for shape in SHAPES if shape in self.match.deck.values()]
        return pick("shapes", "row", shapes, count=count)

    def line_for(self, verb: str, who: Json) -> Line:
        """How any move with this verb is entered. `who` picks its player."""
        if verb in self.game.card_verbs:
            return who, verb, self.pick_any_card()
        return (verb, who) if verb == "dealer" else (who, verb)

    def every_move(self) -> list[Json]:
        """Whatever can happen in this game, legal now or not."""
        who = pick_player("who", self.match.players)
        return [
            self.redeal()
            if verb == "redeal"
            else button(self.labels.get(verb, verb), *self.line_for(verb, who))
            for verb in self.game.verbs
        ]

    def renaming(self) -> Json:
        who = pick_player("who", self.match.players)
        return button("rename", "rename", who, pick("name", "new-name", ()))

    def cards_of(self, event: Event) -> Sequence[Card | None]:
        """The cards and numbers of a move that everyone saw or heard."""
        return ()

    def with_card(self, event: Event, place: int, card: Card) -> Event:
        """The move with another card at this place of `cards_of`."""
        return replace(event, number=card)  # type: ignore[arg-type]


def title(game: str) -> Message | str:
    return text_or(f"game.{game}", game.replace("-", " ").capitalize())


def about(game: type[Game]) -> Message | str:
    players = phrase("game.players", fewest=game.fewest_players, most=game.most_players)
    return text_or(f"game.{game.name}-about", players)


def house_rule(name: str, value: str) -> tuple[Message | str, Message | str]:
    """A house rule and its value, in words."""
    return text_or(f"rule.{name}", name), text_or(f"rule.{name}-{value}", value)


def parts_of(game: str) -> type[PageParts[Any]]:
    """The `Parts` in the game's own `page.py`, or else those that suit any game."""
    own = registry.module(game, "page")
    return own.Parts if own else PageParts
