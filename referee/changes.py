"""What a correction changes, told as the difference between two timelines."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from referee.game import Foul, Game
from referee.messages import Message, say
from referee.outcomes import RoundEnded, Verdict
from referee.timeline import Timeline


@dataclass(frozen=True)
class Change:
    """The result as it would be, the fouls that would be new, and all differences in words."""

    scores: Mapping[str, int]
    winners: tuple[str, ...]
    fouls: tuple[Foul, ...]
    said: tuple[Message, ...]

    def text(self, language: str = "en") -> str:
        return " ".join(message.text(language) for message in self.said)


def score_changes(before: Game, after: Game) -> Iterator[Message]:
    """The standings that differ, and a change of winner."""
    was, now = before.scores(), after.scores()
    if changed := [name for name in now if was.get(name, now[name]) != now[name]]:
        standings = after.view().standings
        for name in changed:
            yield say("change.score", player=name, standing=standings[name])
    if after.winners != before.winners:
        winners = after.winners
        yield (
            say("move.wins", players=winners, count=len(winners))
            if winners
            else say("change.goes-on")
        )


def _losers(timeline: Timeline) -> dict[int, tuple[str, ...]]:
    outcomes = (outcome for entry in timeline.entries for outcome in entry.ruling.outcomes)
    return {ended.key: ended.losers for ended in outcomes if isinstance(ended, RoundEnded)}


def _rounds(before: Timeline, after: Timeline) -> Iterator[Message]:
    was, now = _losers(before), _losers(after)
    for number, key in enumerate(dict.fromkeys([*was, *now]), 1):
        old, new = was.get(key, ()), now.get(key, ())
        gained, spared = (
            [name for name in a if name not in b] for a, b in ((new, old), (old, new))
        )
        if gained:
            name = "change.loses-instead" if spared else "change.loses"
            yield say(name, players=gained, others=spared, round=number, count=len(gained))
        elif spared:
            yield say("change.spared", players=spared, round=number, count=len(spared))


def _piles(before: Timeline, after: Timeline) -> Iterator[Message]:
    was = {entry.first_line: entry.ruling.outcome(Verdict) for entry in before.entries}
    for entry in after.entries:
        old, new = was.get(entry.first_line), entry.ruling.outcome(Verdict)
        if old and new and old.collector != new.collector:
            yield say("change.collects", player=new.collector, other=old.collector)


def _fouls(timeline: Timeline) -> dict[object, Foul]:
    return {
        (entry.first_line, found.rule, found.player): found
        for entry in timeline.entries
        for found in entry.ruling.fouls
    }


def between(before: Timeline, after: Timeline) -> Change:
    was, now = _fouls(before), _fouls(after)
    fouls = tuple(found for key, found in now.items() if key not in was)
    said = [*_rounds(before, after), *_piles(before, after)]
    said += list(score_changes(before.game, after.game)) or [say("change.same-score")]
    said += [say("change.new-foul", foul=found.message) for found in fouls]
    if cleared := len(was.keys() - now.keys()):
        said.append(say("change.cleared", count=cleared))
    return Change(after.game.scores(), tuple(after.game.winners), fouls, tuple(said))
