"""Walk through a match again, to see the state between its moves."""

from collections.abc import Iterator

from referee.game import Game
from referee.match import Match
from referee.timeline import Entry


def before_each(match: Match, game: Game) -> Iterator[Entry]:
    """Play the events that stand on `game`, an opening. Each is yielded before it is applied."""
    for entry in match.timeline.entries:
        if entry.ruling.accepted:
            yield entry
            entry.play_on(game)


def after_each(match: Match, game: Game) -> Iterator[Entry]:
    """Like `before_each`, but with the event applied, and with refused events too."""
    for entry in match.timeline.entries:
        if entry.ruling.accepted:
            entry.play_on(game)
        yield entry
