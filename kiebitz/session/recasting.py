"""Replay a log of observations with other players or house rules."""

from collections.abc import Mapping, Sequence

from kiebitz.decoding.log import LogReader
from kiebitz.i18n.phrases import phrase
from referee import InputError, Match, parse_record, words
from referee.events import Correction
from referee.games import find_game
from referee.players import clean_names


def _seats(old: Sequence[str], new: Sequence[str]) -> list[int]:
    """Where each sat in the log. A name in both lists stays that person's; others go in order."""
    known = {name.casefold(): at for at, name in enumerate(old)}
    free = (at for name, at in known.items() if name not in map(str.casefold, new))
    return [known[name] if name in known else next(free) for name in map(str.casefold, new)]


def _reseated(lines: Sequence[str], seats: Sequence[int]) -> str:
    """Line for line, since corrections name lines by their number."""
    for at, line in enumerate(lines):
        first, *names = words.split(line).words or [""]
        if first.casefold() == "players":
            seated = " ".join(words.quoted(names[seat]) for seat in seats)
            return "\n".join([*lines[:at], f"players {seated}", *lines[at + 1 :]])
    return "\n".join(lines)


class Recast:
    """`match` is the log's game with the given seats and rules.

    It is replayed under the log's own names, which its lines use. `name_players` comes last.
    """

    def __init__(
        self, log: LogReader, game: str | None, players: Sequence[str], rules: Mapping[str, str]
    ) -> None:
        logged, self._names = log.match, clean_names(players)
        old = logged.timeline.opening.players
        if game and find_game(game).name != logged.game:
            raise InputError(phrase("review.log-game", path=log.path, game=logged.game, other=game))
        if players and len(players) != len(old):
            raise InputError(
                phrase("review.log-players", path=log.path, count=len(old), players=old)
            )
        self.match = logged
        if players or rules:
            seats = _seats(old, self._names or old)
            self.match = parse_record(_reseated(logged.lines, seats), rules=rules)

    def name_players(self, match: Match) -> None:
        for seat, name in enumerate(self._names):
            if (old := match.timeline.opening.players[seat]) == name:
                continue
            # Someone may have taken this name in mid-game.
            for other in match.names:
                if other != old and other.casefold() == name.casefold():
                    match.play(Correction("rename", names=(other, f"{other} 2")))
            match.play(Correction("rename", names=(old, name)))
