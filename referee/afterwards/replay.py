"""Walk through a match again, to see the state between its moves."""

from collections.abc import Iterator, Mapping

from referee.events import Dealer, Lives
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


def starting_point(match: Match) -> tuple[int, dict[str, int]]:
    """How many entries only set the game up, and what they have added to each score."""
    game, count = match.timeline.opening, 0
    scores = usual = game.scores()
    for entry in after_each(match, game):
        if not isinstance(entry.event, Lives | Dealer):
            break
        count, scores = count + 1, game.scores()
    return count, {name: score - usual[name] for name, score in scores.items()}


def scored_in_play(scores: Mapping[str, int], start: Mapping[str, int]) -> dict[str, int]:
    """Lives that a player started without were not lost in this game."""
    return {name: max(0, score - start.get(name, 0)) for name, score in scores.items()}
