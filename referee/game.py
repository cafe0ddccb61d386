"""The small interface that every game has."""

import pickle
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

from referee.errors import InputError, shown, unknown
from referee.events import Event
from referee.messages import Message
from referee.number_deck import DEFAULT_DECK, NumberDeck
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
    return Foul(rule, player, Message(key, {"player": player} | values))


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


Outcome = list[Message | Foul]


class Game(ABC):
    name: ClassVar[str]
    fewest_players: ClassVar[int]
    most_players: ClassVar[int]
    verbs: ClassVar[tuple[str, ...]]
    # Each house rule's values, the default first.
    house_rules: ClassVar[Mapping[str, tuple[str, ...]]]
    # Moves that break these rules leave no table to play on with, so `allow` cannot pass them.
    never_allowed: ClassVar[tuple[str, ...]]

    def __init__(
        self, players: Sequence[str], rules: Mapping[str, object], deck: NumberDeck = DEFAULT_DECK
    ) -> None:
        if not self.fewest_players <= len(players) <= self.most_players:
            limits = " to ".join(map(str, sorted({self.fewest_players, self.most_players})))
            problem = "few" if len(players) < self.fewest_players else "many"
            raise InputError(
                f"too {problem} players: {self.name} takes {limits}, not {len(players)}"
            )
        self.players = list(clean_names(players))
        self.rules = {name: values[0] for name, values in self.house_rules.items()}
        self.rules |= dict(self.house_rule(name, str(value)) for name, value in rules.items())
        self.deck = deck
        self.winners: list[str] = []
        self.set_up()

    @classmethod
    def house_rule(cls, name: str, value: str) -> tuple[str, str]:
        name, value = (word.strip().casefold().replace("_", "-") for word in (name, value))
        if name not in cls.house_rules:
            raise unknown(f"house rule of {cls.name}", name, cls.house_rules)
        if value not in (values := cls.house_rules[name]):
            choices = f"1 to {len(values)}" if len(values) > 9 else " or ".join(values)
            raise InputError(f"the house rule {name} is {choices}, not {shown(value)}")
        return name, value

    def objection(self, event: Event) -> Foul | None:
        """Why the event is illegal now, or None. Changes nothing."""
        if self.winners:
            return foul("game-over", getattr(event, "player", None))
        objections = list(self.objections(event))
        fatal = (found for found in objections if found.rule in self.never_allowed)
        return next(fatal, objections[0] if objections else None)

    def can_allow(self, objection: Foul) -> bool:
        return objection.rule not in ("game-over", *self.never_allowed)

    def copy(self) -> Self:
        copied: Self = pickle.loads(pickle.dumps(self))
        return copied

    def possible(self, player: str) -> list[set[int]]:
        """What each card of the player's row can be, from public knowledge alone."""
        return []

    @abstractmethod
    def set_up(self) -> None: ...

    @abstractmethod
    def objections(self, event: Event) -> Iterator[Foul]:
        """Each rule that the event breaks, the plainest first."""

    @abstractmethod
    def apply(self, event: Event, line: int) -> Outcome:
        """Make a legal or an allowed move. Fouls in the outcome were found in hindsight."""

    @abstractmethod
    def scores(self) -> dict[str, int]: ...

    @abstractmethod
    def view(self) -> View: ...
