"""What really happened in a game, to compare moves with and to answer questions from."""

from collections.abc import Iterator, Mapping

from kiebitz.storage.questions import Ask, OpenQuestion
from referee import Match, words
from referee.cards import UNSEEN
from referee.events import (
    Call,
    Claim,
    Event,
    Give,
    Guess,
    Lose,
    Reveal,
    Row,
    Show,
    Swap,
    players_of,
)
from referee.outcomes import RoundEnded, Verdict
from referee.timeline import Entry

# In seconds: how far off a line's time may be, and that of a question.
_SAME_MOMENT, _ASKED_ABOUT = 8.0, 20.0


def _says_no_more(seen: Event, true: Event, deck: Mapping[int, str]) -> bool:
    """Whether all that `seen` knows holds of the true event."""
    if type(seen) is not type(true) or players_of(seen) != players_of(true):
        return False
    match seen, true:
        case Row(_, shapes), Row(_, cards):
            known = (deck[card] if isinstance(card, int) else card for card in cards)
            return all(one in (None, other) for one, other in zip(shapes, known, strict=True))
        case Claim(_, number, _, shape), Claim(_, named, card):
            return number in (None, named) and (card is None or shape in (None, deck[card]))
        case Give(_, number, below), Give():
            return number is None or (number, below) == (true.number, true.below)
        case Guess(_, number, place), Guess():
            return number in (None, true.number) and place == true.place
        case Reveal(number), Reveal():
            return number in (None, true.number)
        case Swap(_, given, taken), Swap():
            is_within = set(given) <= {UNSEEN, *true.given} and set(taken) <= {UNSEEN, *true.taken}
            return is_within and len(given) == len(true.given)
    return set(words.split(str(seen)).words) <= {UNSEEN, *words.split(str(true)).words}


class Truth:
    """`times` says when each line happened. Lines without a time match any moment."""

    def __init__(self, match: Match, times: Mapping[int, float] | None = None) -> None:
        self.match, self.entries = match, match.timeline.entries
        self._times = {entry.line: entry.time for entry in self.entries} | dict(times or {})

    def time_of(self, entry: Entry) -> float | None:
        return self._times[entry.line]

    def _around(self, time: float, seconds: float) -> list[Entry]:
        def away(entry: Entry) -> float:
            return 0 if (its := self.time_of(entry)) is None else abs(its - time)

        return sorted((entry for entry in self.entries if away(entry) < seconds), key=away)

    def matches(self, event: Event, time: float) -> Iterator[Entry]:
        """The true lines that this event may stand for."""
        if isinstance(event, Row):
            rows = [
                e
                for e in self.entries
                if isinstance(e.event, Row) and e.event.player == event.player
            ]
            yield from (e for e in rows if _says_no_more(event, e.event, self.match.deck))
            return
        # Hands that are laid down in a gap are seen only after it.
        is_result = isinstance(event, Lose | Show)
        for entry in self._around(time, _ASKED_ABOUT if is_result else _SAME_MOMENT):
            ended, verdict = entry.ruling.outcome(RoundEnded), entry.ruling.outcome(Verdict)
            if isinstance(event, Lose):
                yield from (
                    [entry] if ended and set(ended.losers) in (set(event.players), set()) else []
                )
            elif isinstance(event, Reveal) and verdict and event.verdict:
                is_right = verdict.is_bluff == (event.verdict == "bluff")
                yield from [entry] if is_right and event.number in (None, verdict.number) else []
            elif _says_no_more(event, entry.event, self.match.deck):
                yield entry

    def answer(self, question: OpenQuestion, kind: str) -> str | None:
        """What the players would type."""
        for entry in self._around(question.time, _ASKED_ABOUT):
            ended, verdict = entry.ruling.outcome(RoundEnded), entry.ruling.outcome(Verdict)
            match question.ask:
                case Ask.LOSER if ended:
                    return " ".join(ended.losers or ended.hands)
                case Ask.BLUFF if verdict:
                    return (
                        str(verdict.named)
                        if kind == "number"
                        else "yes"
                        if verdict.is_bluff
                        else "no"
                    )
                case Ask.DOUBTER if verdict:
                    return verdict.doubter
                case Ask.FOUL if entry.ruling.fouls:
                    asked = question.message.values["foul"]
                    found = entry.ruling.fouls[0]
                    is_it = (
                        asked.key == found.message.key and asked.values["player"] == found.player
                    )
                    return "yes" if is_it else "no"
                case Ask.OPENER | Ask.ORDER if players_of(entry.event) and not isinstance(
                    entry.event, Call | Row
                ):
                    return players_of(entry.event)[0]
        return "no" if question.ask is Ask.FOUL else None
