"""A record's open questions. Each is a note `ask=` on the move that rests on it.

An answer is a correction of that line, so an undo brings the question back.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import takewhile

from kiebitz.i18n.phrases import phrase, with_choices
from referee import Foul, Match, Message, words
from referee.afterwards.replay import before_each
from referee.events import Call, Claim, Correction, Event, Lose, Reveal, players_of
from referee.game import Game
from referee.outcomes import RoundEnded
from referee.players import clockwise_after
from referee.timeline import Entry

OTHER_NUMBER = "other"


class Ask(StrEnum):
    LOSER = "loser"
    BLUFF = "bluff"
    DOUBTER = "doubter"
    FOUL = "foul"
    OPENER = "opener"
    ORDER = "order"
    # These ask whether the score is right, each for its own reason.
    SCORE = "score"
    ROUND = "round"
    TABLE = "table"
    PLAYERS = "players"
    GAP = "gap"
    DEALER = "dealer"
    END = "end"


@dataclass(frozen=True)
class Answer:
    """`lines` settle the question when they are added to the record. `value` is typed for it."""

    label: str | Message
    lines: tuple[str, ...]
    value: str = ""

    def text(self, language: str) -> str:
        return self.label if isinstance(self.label, str) else self.label.text(language)


@dataclass(frozen=True)
class OpenQuestion:
    """`line` is the record's line that holds it. A remark does not bear on the result."""

    time: float
    message: Message
    answers: tuple[Answer, ...] = ()
    line: int = 0
    ask: Ask | None = None
    is_remark: bool = False

    @property
    def listed(self) -> Message:
        """Its words where its answers are listed with it."""
        return with_choices(self.message)

    @property
    def as_judged(self) -> int:
        """The place of the answer that changes nothing."""
        firsts = (answer.lines[0] for answer in self.answers)
        return next((at for at, line in enumerate(firsts) if line.startswith("settle")), 0)

    def settling_lines(self, language: str) -> Iterator[str]:
        """Each can be copied into the record as it stands: its label is a comment."""
        for answer in self.answers:
            for at, line in enumerate(answer.lines, 1):
                part = f" ({at}/{len(answer.lines)})" if answer.lines[1:] else ""
                yield f"{line}  # {answer.text(language)}{part}"


def _fix(entry: Entry, event: Event) -> str:
    return str(Correction("fix", entry.line, event))


def as_judged(entry: Entry, label: str | Message = "", value: str = "") -> Answer:
    return Answer(label or phrase("answer.as-judged"), (f"settle {entry.line}",), value)


def losing(line: int, players: Sequence[str]) -> Answer:
    label = phrase("name.plain", text=list(players))
    fix = str(Correction("fix", line, Lose(tuple(players))))
    return Answer(players[0] if len(players) == 1 else label, (fix,), " ".join(players))


def _still_in(game: Game) -> list[str]:
    return list(getattr(game, "still_in", game.players))


def _losers(entry: Entry, game: Game) -> tuple[Message, list[Answer]]:
    choices = dict.fromkeys([players_of(entry.event), *((name,) for name in _still_in(game))])
    return phrase("ask.who-lost"), [losing(entry.line, names) for names in choices]


def _last_claim(earlier: Sequence[Entry]) -> tuple[Entry, Claim]:
    return next((e, e.event) for e in reversed(earlier) if isinstance(e.event, Claim))


def _verdicts(
    entry: Entry, card: int | None, earlier: Sequence[Entry]
) -> tuple[Message, list[Answer]]:
    """A number that contradicts the answer was misheard."""
    claimed, claim = _last_claim(earlier)

    def answer(verdict: str, label: str | Message, value: str) -> Answer:
        is_misheard = None not in (claim.number, card) and (claim.number == card) != (
            verdict == "truth"
        )
        unheard = [_fix(claimed, replace(claim, number=None))] * is_misheard
        return Answer(label, (*unheard, _fix(entry, Reveal(card, verdict))), value)

    if card is None:
        yes, no = (
            answer("bluff", phrase("ask.bluff"), "yes"),
            answer("truth", phrase("ask.truth"), "no"),
        )
        return phrase("ask.was-bluff", player=claim.player), [yes, no]
    same, other = (
        answer("truth", str(card), str(card)),
        answer("bluff", phrase("answer.other-number"), OTHER_NUMBER),
    )
    return phrase("ask.number-named", player=claim.player), [same, other]


def _doubters(entry: Entry, game: Game, earlier: Sequence[Entry]) -> tuple[Message, list[Answer]]:
    """Those before the doubter have passed."""
    claimed, claim = _last_claim(earlier)
    passes = list(takewhile(lambda each: each is not claimed, reversed(earlier)))[::-1]
    others, answers = clockwise_after(claim.player, game.players)[:-1], []
    for at, name in enumerate(others):
        lines = [f"drop {each.line}" for each in passes[at:]]
        for passer in others[len(passes) : at]:
            lines += [
                f"{Correction('insert', entry.line, Call(passer, 'pass'))} inferred=yes foul=open"
            ]
        answers.append(Answer(name, (*lines, _fix(entry, Call(name, "doubt"))), name))
    return phrase("ask.who-doubted"), answers


def _foul(entry: Entry, game: Game) -> tuple[Message, list[Answer]] | None:
    objection = game.objection(entry.event)
    effects = [objection] if objection else game.copy().apply(entry.event, entry.line)
    if not (foul := next((one for one in effects if isinstance(one, Foul)), None)):
        return None
    yes = Answer(phrase("answer.foul"), (_fix(entry, entry.event),), "yes")
    no = as_judged(entry, phrase("answer.no-foul"), "no")
    return phrase("ask.was-foul", foul=foul.message), [yes, no]


def _scores(entry: Entry, ask: Ask, game: Game) -> tuple[Message, list[Answer]]:
    """Where rounds are lost, one may have passed unseen."""
    answers = [as_judged(entry, phrase("answer.score-right"))]
    for name in _still_in(game) if "lose" in game.verbs else ():
        penalty = Correction("insert", entry.line, Call(name, "penalty"))
        lost = Lose((name,)) if ask is Ask.END else penalty
        answers.append(Answer(phrase("answer.lost", player=name), (str(lost),)))
    return phrase(f"check.{ask}"), answers


def _question(entry: Entry, game: Game, standing: list[Entry]) -> OpenQuestion:
    at, event = standing.index(entry), entry.event
    ask = next((one for one in Ask if one == entry.notes["ask"].casefold()), Ask.SCORE)
    has_claim = any(isinstance(each.event, Claim) for each in standing[:at])
    found = None
    match ask, event:
        case Ask.LOSER, Lose():
            found = _losers(entry, game)
        case Ask.BLUFF, Reveal(card) if has_claim:
            found = _verdicts(entry, card, standing[:at])
        case Ask.DOUBTER, Call(_, "doubt") if has_claim:
            found = _doubters(entry, game, standing[:at])
        case Ask.FOUL, _:
            found = _foul(entry, game)
        case Ask.OPENER | Ask.ORDER, _ if players_of(event):
            name = players_of(event)[0]
            found = phrase(f"ask.who-{ask}"), [as_judged(entry, name, name)]
    if not found:
        ask = ask if phrase(f"check.{ask}").exists else Ask.SCORE
        found = _scores(entry, ask, game)
    message, answers = found
    answers += [as_judged(entry)] * (ask in (Ask.LOSER, Ask.BLUFF, Ask.DOUBTER))
    return OpenQuestion(entry.time or 0, game.worded(message), tuple(answers), entry.line, ask)


def _is_open(entry: Entry, standing: list[Entry]) -> bool:
    """The life that an answer gives settles its question too, so that one undo takes both back."""
    if "ask" not in entry.notes or entry.acknowledged:
        return False
    at = standing.index(entry)
    if entry.notes["ask"].casefold() == Ask.END:
        return not any(later.ruling.outcome(RoundEnded) for later in standing[at + 1 :])
    inserted = (each.event for each in standing[:at][-1:] if each.line > entry.line)
    return not any(isinstance(event, Call) and event.word == "penalty" for event in inserted)


def _asked_again(match: Match) -> Iterator[OpenQuestion]:
    """An answer that the rules refuse has settled nothing."""
    for entry in match.timeline.entries:
        is_refused = not (entry.ruling.accepted or entry.settled) and entry.line != entry.first_line
        versions = match.versions(entry) if is_refused else ()
        if asked := [(event, notes) for event, notes in versions if "ask" in notes]:
            event, notes = asked[-1]
            back = words.written(Correction("fix", entry.line, event), None, notes)
            answers = (Answer(phrase("answer.take-back"), (back,)),)
            yield OpenQuestion(entry.time or 0, phrase("ask.refused"), answers, entry.line)


def noted_questions(match: Match) -> list[OpenQuestion]:
    """In the order of play."""
    standing = [entry for entry in match.timeline.entries if entry.ruling.accepted]
    lines = {entry.line for entry in standing if _is_open(entry, standing)}
    entries = before_each(match, game := match.timeline.opening) if lines else ()
    found = [_question(entry, game, standing) for entry in entries if entry.line in lines]
    return sorted([*found, *_asked_again(match)], key=lambda question: question.time)
