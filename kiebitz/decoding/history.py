"""A history: one way in which the game may have gone, and the table that it leaves."""

import math
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from kiebitz.decoding.evidence import Track
from kiebitz.decoding.observations import Said
from kiebitz.decoding.places import Places
from kiebitz.decoding.seats import Seats
from kiebitz.decoding.table_model import Act, Card
from kiebitz.storage.questions import Ask
from referee import Foul
from referee.cards import UNSEEN
from referee.events import Event, players_of, verb_of
from referee.game import Game
from referee.outcomes import Outcome


@dataclass(eq=False)
class Move:
    """What explained some changes, with the silent moves that led to it. It is never changed.

    `game` is the game afterwards. The first move of all stands for the record so far.
    """

    game: Game
    time: float
    before: "Move | None" = None
    act: Act | None = None
    silent: tuple[Event, ...] = ()
    events: tuple[Event, ...] = ()
    outcomes: tuple[Outcome, ...] = ()
    taken: tuple[Card, ...] = ()
    laid: tuple[Card, ...] = ()
    call: Said | None = None
    # When its last change was reported.
    end: float = 0
    # It happened out of sight, where other moves may have too.
    is_unseen: bool = False
    foul: Foul | None = None
    # It was a foul, and the cards went back.
    is_taken_back: bool = False
    is_last_hand: bool = False
    # A hand that lies far from its player's seat.
    is_out_of_place: bool = False
    is_against_arms: bool = False
    # By how many seconds the pauses between its changes are longer than usual.
    pause: float = 0
    # The pile before it ended out of sight, perhaps with a doubt.
    follows_lost_pile: bool = False

    def __post_init__(self) -> None:
        self.depth: int = self.before.depth + 1 if self.before else 0
        # Hands are explained in any order, so an earlier move may have the later time.
        self.latest: float = max(self.time, self.before.latest if self.before else -math.inf)
        # The line that names another first dealer than the record has.
        own = self.events[0] if self.events and not self.act else None
        self.opening: Event | None = own or (self.before.opening if self.before else None)
        # Whose arm came first: that decides which name each seat is thought to have.
        earlier = self.before.first_arm if self.before else ""
        self.first_arm: str = earlier or (self.act.by if self.act else "")

    @property
    def is_private(self) -> bool:
        return bool(self.act and self.act.is_private and not self.outcomes)

    @cached_property
    def kind(self) -> Hashable:
        """Its verb, its player and how many cards it moves."""
        event = self.act.move if self.act else self.events[0] if self.events else None
        return event and (verb_of(event), players_of(event), len(self.taken), bool(self.foul))

    @cached_property
    def facts(self) -> frozenset[Hashable]:
        """All that it knows of its cards and numbers."""
        facts: set[Hashable] = {card.name for card in self.laid if card.is_face_up}
        for event in self.events:
            for field, held in vars(event).items():
                for value in held if isinstance(held, tuple) and field != "players" else [held]:
                    if value not in (None, UNSEEN) and not field.startswith("is_"):
                        facts.add((field, value))
        return frozenset(facts - {UNSEEN})

    @cached_property
    def changes(self) -> tuple[Hashable, ...]:
        """The faces that came with it, and its call."""
        faces = (card.track for card in self.laid if card.is_face_up)
        return tuple(filter(None, (*faces, self.call)))

    @cached_property
    def signature(self) -> Hashable:
        """The same for one move in all histories that have it."""
        return self.kind, self.facts, self.time

    @cached_property
    def story(self) -> int:
        """The same for histories that differ only in their silent moves."""
        before = self.before.story if self.before else 0
        return hash((before, self.kind, self.facts)) if self.act else before

    def back_to(self, depth: int) -> Iterator["Move"]:
        """This move and the earlier ones, as far as they are deeper than that."""
        move: Move | None = self
        while move and move.depth > depth:
            yield move
            move = move.before

    def back_to_outcome(self) -> Iterator["Move"]:
        """This move and the earlier ones, as far as they came after the last outcome."""
        return takewhile(lambda move: not move.outcomes, self.back_to(0))


class Rival(NamedTuple):
    """Where another history parted from this one, and by how much it was the worse."""

    gap: float
    # The moves of this history that it contradicts, and its own that this one lacks.
    ours: tuple[Move, ...]
    theirs: tuple[Move, ...]
    # If the two differ in score or verdict: the question that decides, and the move it rests on.
    question: tuple[Ask, Move] | None
    # Moves after this one have not weighed on it.
    until: Move


class History(NamedTuple):
    last: Move
    # Of all that it has explained, as minus the log of the odds.
    cost: float
    seats: Seats
    cards: tuple[Card, ...] = ()
    places: Places = {}
    # Not explained yet: cards that came, cards that stay although a move took them, and calls.
    loose: tuple[int, ...] = ()
    lingering: tuple[int, ...] = ()
    calls: tuple[Said, ...] = ()
    # The names of the cards that last went out of play.
    released: tuple[str, ...] = ()
    # The tracks of those that an outcome cleared: they are gathered before the next deal.
    spent: tuple[int, ...] = ()
    # Who has still to take them.
    collector: str = ""
    # When each card came that lay in plain sight, and that nothing has explained.
    strays: tuple[float, ...] = ()
    # The faces that nothing has explained, and that are gone.
    bystanders: tuple[Track, ...] = ()
    # When it last left a weighty change unexplained, or broke a rule that nobody breaks.
    lapses: tuple[float, ...] = ()
    # By how many seconds numbers are called after their move.
    lag: float = 0.8
    rivals: tuple[Rival, ...] = ()
    # Tells apart the ways in which the names may go round the seats.
    naming: int = 0
    # When it was last nearly as good as the best, since its last move.
    close_at: float = -math.inf

    @property
    def game(self) -> Game:
        return self.last.game

    @property
    def premises(self) -> tuple[Hashable, ...]:
        """Who opened and who sits where. They show only slowly."""
        return self.last.opening, self.last.first_arm, self.naming
