"""The small interface that every game has."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Self

from referee import rule_words
from referee.cards import NUMBERS, PLAYING, SKAT_DECK
from referee.errors import InputError, nearest, shown, unknown
from referee.events import Event
from referee.explaining import explain_number, factors_by_shape
from referee.messages import Kind, Message, routine, say
from referee.number_deck import DEFAULT_DECK, NumberDeck
from referee.outcomes import Outcome
from referee.players import clean_names


@dataclass(frozen=True)
class Foul:
    """A broken rule. `player` is None where nobody in particular broke it."""

    rule: str
    player: str | None
    message: Message
    line: int = 0
    time: float | None = None
    hindsight: bool = False

    def text(self, language: str = "en") -> str:
        return self.message.text(language)


def foul(rule: str, player: str | None, variant: str = "", /, **values: object) -> Foul:
    key = f"foul.{rule}-{variant}" if variant else f"foul.{rule}"
    return Foul(rule, player, Message(key, {"player": player} | values, kind=Kind.FOUL))


def void() -> Message:
    """What is said of a move that a correction has left without effect."""
    return routine("move.void")


def ranked(keys: Mapping[str, Any]) -> dict[str, int]:
    """Places from 1, the lowest key first. Equal keys share a place."""
    return {name: 1 + sum(other < key for other in keys.values()) for name, key in keys.items()}


@dataclass(frozen=True)
class View:
    """What everyone at the table may know. Speech and displays use nothing else.

    `calls` are the one-word moves open to the player in turn, and `numbers` those they may name.
    """

    turn: str | None
    waiting: Message
    standings: Mapping[str, Message]
    table: tuple[Message, ...] = ()
    calls: tuple[str, ...] = ()
    numbers: tuple[int, ...] = ()


Effects = list[Message | Foul | Outcome]


class Game(ABC):
    """The state of one game, and its rules. `referee.games.register` makes a subclass known."""

    name: ClassVar[str]
    other_names: ClassVar[tuple[str, ...]] = ()
    deck_kind: ClassVar[str] = NUMBERS
    # A folder with en.toml, de.toml and nl.toml, for a game whose messages are not the referee's.
    catalogues: ClassVar[Path | None] = None
    fewest_players: ClassVar[int]
    most_players: ClassVar[int]
    verbs: ClassVar[tuple[str, ...]]
    # Those of the verbs that are the game's own and take cards. They are read as a CardMove.
    card_verbs: ClassVar[tuple[str, ...]] = ()
    # Each house rule's values, the default first.
    house_rules: ClassVar[Mapping[str, tuple[str, ...]]] = {}
    # Moves that break these rules leave no table to play on with, so `allow` cannot pass them.
    never_allowed: ClassVar[tuple[str, ...]] = ()
    # Rules about turns and timing, which no move breaks through a correction made before it.
    timing_rules: ClassVar[tuple[str, ...]] = ("out-of-turn",)
    is_lowest_best: ClassVar[bool] = True

    def __init__(
        self, players: Sequence[str], rules: Mapping[str, object], deck: NumberDeck = DEFAULT_DECK
    ) -> None:
        if not self.fewest_players <= len(players) <= self.most_players:
            low, high, given = self.fewest_players, self.most_players, len(players)
            limits = low if low == high else say("error.range", low=low, high=high)
            key = "error.too-few-players" if given < low else "error.too-many-players"
            raise InputError(say(key, game=self.name, limits=limits, count=given))
        self.players = list(clean_names(players))
        self.rules = {name: values[0] for name, values in self.house_rules.items()}
        self.rules |= dict(self.house_rule(name, str(value)) for name, value in rules.items())
        self.deck = deck
        self.winners: list[str] = []
        self.set_up()

    @classmethod
    def house_rule(cls, name: str, value: str) -> tuple[str, str]:
        name, value = (word.strip().casefold().replace("_", "-") for word in (name, value))
        if name not in (names := rule_words.spellings(cls.house_rules)):
            what = say("unknown.house-rule", game=cls.name)
            if nearest(name, names):
                raise unknown(what, name, names)
            known = list(map(rule_words.worded, cls.house_rules))
            raise InputError(say("error.choose-from", what=what, text=shown(name), choices=known))
        values = cls.house_rules[names[name]]
        if value not in (spelt := rule_words.spellings(values)):
            *first, last = map(rule_words.worded, values)
            choices = say("error.either", first=first, last=last)
            if len(values) > 9:
                choices = say("error.range", low=1, high=len(values))
            raise InputError(say("error.rule-value", name=name, choices=choices, text=shown(value)))
        return names[name], spelt[value]

    def objection(self, event: Event) -> Foul | None:
        """Why the event is illegal now, or None. Changes nothing."""
        if self.winners:
            return foul("game-over", getattr(event, "player", None))
        first = None
        for found in self.objections(event):
            if found.rule in self.never_allowed:
                return found
            first = first or found
        return first

    def can_allow(self, objection: Foul) -> bool:
        return objection.rule not in ("game-over", *self.never_allowed)

    def copy(self) -> Self:
        return deepcopy(self, {id(self.deck): self.deck})

    @property
    def deck_cards(self) -> tuple[str, ...] | tuple[int, ...]:
        """Every card that this game is played with, under its house rules."""
        return SKAT_DECK if self.deck_kind == PLAYING else tuple(self.deck)

    def legal_moves(self) -> list[Event]:
        """The moves open now, from public knowledge. A card that is still hidden is ? or None.

        What may come at any time is left out: a Blitz, a fold, a penalty, a row, a new deal.
        """
        return [] if self.winners else list(self.moves())

    def worded(self, message: Message) -> Message:
        """The message with the cards called as this table calls them."""
        return (
            message.with_values(suits="german") if self.rules.get("suits") == "german" else message
        )

    @property
    def explains(self) -> bool:
        return self.rules.get("explain") == "yes" and bool(factors_by_shape(self.deck))

    def reasons(self, event: Event) -> list[Message]:
        """Why the number that an event makes public has its shape, under the rule `explain`."""
        number = getattr(event, "number", None)
        if number is None or not self.explains or number not in self.deck:
            return []
        return [explain_number(number, self.deck)]

    def setting(self, event: Event, line: int) -> Hashable:
        """What `carry` will need to know of the state in which this event first stood."""
        return None

    def proved(self, objections: Iterable[Foul]) -> list[Foul]:
        """The gravest objection that is about the cards, and not about turns or timing."""
        fouls = [found for found in objections if found.rule not in self.timing_rules]
        return sorted(fouls, key=self.can_allow)[:1]

    def carry(self, event: Event, line: int, setting: Hashable) -> Effects:
        """Make a move that stood before a correction changed what led to it."""
        if self.winners:
            return [void()]
        fouls = self.proved(self.objections(event))
        return [*(self.apply(event, line) if all(map(self.can_allow, fouls)) else [void()]), *fouls]

    def score_shift(self, was: Self) -> Callable[["Game"], bool] | None:
        """A short cut for long replays, if this state differs from `was` in its score alone.

        The function puts that difference into a later state of `was`. It returns False, and
        changes nothing, if the difference could have changed play by then.
        """
        return None

    def places(self) -> dict[str, int]:
        """Each player's place as things stand; the winners have 1."""
        sign = 1 if self.is_lowest_best else -1
        scores = self.scores().items()
        return ranked({name: (name not in self.winners, sign * score) for name, score in scores})

    def possible(self, player: str) -> list[set[int]]:
        """What each card of the player's row can be, from public knowledge alone."""
        return []

    @abstractmethod
    def set_up(self) -> None: ...

    @abstractmethod
    def objections(self, event: Event) -> Iterator[Foul]:
        """Each rule that the event breaks, the plainest first."""

    @abstractmethod
    def apply(self, event: Event, line: int) -> Effects:
        """Make a legal or an allowed move. Fouls among its effects were found in hindsight."""

    @abstractmethod
    def moves(self) -> Iterator[Event]:
        """The legal moves of a game that is not over."""

    @abstractmethod
    def scores(self) -> dict[str, int]: ...

    @abstractmethod
    def view(self) -> View: ...
