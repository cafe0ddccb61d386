"""What a tracker would report of a game, with its misreadings, hidden cards, gaps and delays."""

from collections.abc import Callable
from random import Random

from datasets.observations.number_games import KraakDeCodeActs, NietTwijfelenActs
from datasets.observations.schnauz import SchnauzActs
from datasets.observations.table import Table
from referee import Match

_ACTS: dict[str, Callable[[Table], SchnauzActs | NietTwijfelenActs | KraakDeCodeActs]] = {
    "schnauz": SchnauzActs,
    "niet-twijfelen": NietTwijfelenActs,
    "kraak-de-code": KraakDeCodeActs,
}


def observed(match: Match, rng: Random, noise: float = 1) -> Table:
    """Act out a record that names every hidden card. With `noise` 0, nothing goes wrong."""
    table = Table(match, rng, noise)
    acts = _ACTS[match.game](table)
    for entry in match.timeline.entries:
        table.note_foul(entry)
        acts.act(entry)
    table.finish()
    return table
