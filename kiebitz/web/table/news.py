"""What needs the players' word: a foul, a question, a heard call."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from kiebitz.games.page_parts.controls import button, pick_players
from kiebitz.i18n.phrases import phrase, with_choices
from kiebitz.reports.summary import marked
from kiebitz.session.questions import Question
from kiebitz.web.game_view import GameView
from kiebitz.web.wording import Json
from referee import Match, Message
from referee.events import Call, Correction, Redeal
from referee.outcomes import Hit, Miss, RoundEnded, RoundVoided, Verdict
from referee.timeline import Entry

# A camera records several lines at once, so news stays up for more than one line.
_FOUL_STAYS_FOR, _HEARD_STAYS_FOR = 10, 3
_DECISION = RoundEnded | RoundVoided | Verdict | Hit | Miss


def last_decision(match: Match) -> int:
    """The line of the last move that decided something. What was begun before it is outdated."""
    for entry in reversed(match.timeline.entries):
        if any(isinstance(one, _DECISION) for one in entry.ruling.outcomes):
            return entry.line
    return 0


def _still_true(said: Sequence[Message], match: Match) -> list[Message]:
    """An earlier move that was corrected tells of turns and lives as they were at its time."""
    if not said[0].key.startswith("correction."):
        return list(said)
    last = match.timeline.last
    return [
        message
        for message in said
        if message.key.startswith(("correction.", "change."))
        or (last and message in last.ruling.said)
    ]


def _with_guesses_marked(said: Sequence[Message], view: GameView) -> Iterator[Message]:
    brief, entries = view.parts.in_brief(said), view.match.timeline.entries
    left_out = [message for message in said if message not in brief]

    def move_of(message: Message) -> Entry | None:
        # A summary belongs to the move of the last message that it stands for.
        original = message if message in said or not left_out else left_out[-1]
        return next((entry for entry in reversed(entries) if original in entry.ruling.said), None)

    for entry, messages in groupby(brief, move_of):
        yield from marked(view.told(messages), entry)


def latest_ruling(view: GameView, announced: Sequence[Message]) -> list[Message]:
    """The last announcement or, if one came after it, the last move."""
    said = _still_true(announced, view.match) if announced else []
    standing = (entry.ruling for entry in reversed(view.match.timeline.entries))
    if not said and (ruling := next((each for each in standing if each.accepted), None)):
        # Fouls have a box of their own, and are no news once that is gone.
        fouls = [found.message for found in ruling.fouls]
        said = [message for message in ruling.said if message not in fouls]
    # The headline names the winner.
    said = [each for each in said if each.key != "move.wins"]
    return list(_with_guesses_marked(said, view))


def open_foul(match: Match) -> Entry | None:
    """A refused move is settled by the next one. A foul in hindsight waits for the players."""
    entries = match.timeline.entries
    for entry in reversed(entries[-_FOUL_STAYS_FOR:]):
        is_refused = not entry.ruling.accepted and entry is entries[-1]
        is_proved = any(foul.hindsight for foul in entry.ruling.fouls)
        if (is_refused or is_proved) and not match.is_settled(entry):
            return entry
    return None


def _ways_on(entry: Entry, view: GameView) -> Iterator[Json]:
    foul, game = entry.ruling.fouls[-1], view.match.timeline.game
    yield button("play-on" if entry.ruling.accepted else "take-back", main=True)
    if not entry.ruling.accepted and game.can_allow(foul):
        yield button("allow", "allow")
    if foul.player and foul.player in game.players and "penalty" in game.verbs:
        penalty = Call(foul.player, "penalty")
        if not game.objection(penalty) or view.match.last_proof(penalty):
            yield button(phrase("call.punish", player=foul.player), str(penalty))
    if "redeal" in game.verbs and not game.objection(Redeal()):
        yield view.parts.redeal()
    yield button("misread", str(Correction("drop", entry.line))) | {"removes": view.move(entry)}


def foul(view: GameView) -> Json | None:
    if not (entry := open_foul(view.match)):
        return None
    fouls = [found for found in entry.ruling.fouls if found.hindsight or not entry.ruling.accepted]
    said = marked(view.told(found.message for found in fouls), entry)
    return view.move(entry) | {"said": said, "ways": list(_ways_on(entry, view))}


def heard(view: GameView) -> Json | None:
    for entry in reversed(view.match.timeline.entries[-_HEARD_STAYS_FOR:]):
        if entry.notes.get("source") == "heard" and entry.notes.get("inferred") != "yes":
            # `undo` also restores a move that the call only completed.
            is_last = entry.line == len(view.match.lines)
            undo = Correction("undo") if is_last else Correction("drop", entry.line)
            return view.move(entry) | {"undo": str(undo)}
    return None


def _answer(kind: str, choice: str, players: Sequence[str]) -> Json:
    if kind in ("card", "number"):
        return {"value": choice, kind: choice}
    if kind in ("player", "players") and choice in players:
        return {"value": choice, "label": choice}
    if kind == "place" and choice.isdecimal():
        return {"value": choice, "label": phrase("call.hit", place=choice)}
    return {"value": choice, "label": button(choice)["label"]}


def _other_answer(asked: Question, view: GameView, has_guesses: bool) -> Json | bool:
    if asked.kind == "players":
        names = [name for name in view.match.players if name in asked.choices]
        return button("tie", pick_players("losers", names))
    if asked.kind == "card" and not has_guesses:
        return button("name-card", view.parts.pick_any_card())
    is_card = asked.kind in ("card", "number")
    return is_card and button(f"other-{asked.kind}", view.parts.pick_any_card())


def question(asked: Question, view: GameView, picture: str | None) -> Json:
    kind, parts = asked.kind, view.parts
    likely = parts.likely_answers(kind, asked.choices)
    return {
        "serial": asked.serial,
        "text": view.told([with_choices(asked.message)])[0],
        "picture": picture,
        "answers": [_answer(kind, choice, view.match.players) for choice in likely],
        "other": _other_answer(asked, view, bool(likely)),
        # Until this one is answered, no other call makes sense.
        "isAlone": kind == "place",
    }
