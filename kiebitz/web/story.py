"""The moves so far, and what needs the players' word: a foul, a question, a heard call.

Only rulings are told. The record's own lines can hold hidden cards, and never leave the server.
"""

from collections.abc import Collection, Iterator, Sequence

from kiebitz.reports.summary import clock
from kiebitz.session.questions import Question
from kiebitz.session.running_game import RunningGame
from kiebitz.web.forms import button, pick_cards, pick_number
from kiebitz.web.picture import as_address
from kiebitz.web.wording import Json, for_tapping, wording
from referee import Match
from referee.kraak_de_code.game import KraakDeCode
from referee.timeline import Entry
from referee.words import quoted

# A camera records several lines at once, so news stays up for more than one line.
_FOUL_STAYS_FOR, _HEARD_STAYS_FOR = 10, 3


def move(entry: Entry, running: RunningGame) -> Json:
    ruling = entry.ruling
    objections = [foul.message for foul in ruling.fouls if foul.message not in ruling.said]
    marks = {
        "foul": ruling.fouls,
        "refused": not ruling.accepted,
        "inferred": entry.notes.get("inferred") == "yes",
        "heard": entry.notes.get("source") == "heard",
    }
    return {
        "line": entry.line,
        "clock": None if entry.time is None else clock(entry.time),
        "said": [*ruling.said, *objections] or [wording("name.laid-down")],
        "marks": [mark for mark, applies in marks.items() if applies],
        "hasPicture": bool(running.album and entry.time in running.album),
    }


def open_foul(entries: Sequence[Entry], settled: Collection[int]) -> Entry | None:
    """A refused move is settled by the next one. A foul in hindsight waits for the players."""
    for entry in reversed(entries[-_FOUL_STAYS_FOR:]):
        is_refused = not (entry.ruling.accepted or entry.settled) and entry is entries[-1]
        is_proved = any(foul.hindsight for foul in entry.ruling.fouls)
        if (is_refused or is_proved) and entry.line not in settled:
            return entry
    return None


def _ways_on(entry: Entry, match: Match) -> Iterator[Json]:
    foul = entry.ruling.fouls[-1]
    # A refused move changed nothing, so taking it back needs no line.
    yield button("play-on" if entry.ruling.accepted else "take-back", main=True)
    if not entry.ruling.accepted and match.timeline.game.can_allow(foul):
        yield button("allow", "allow")
    if not match.finished:
        if foul.player in match.players:
            yield button(wording("call.punish", player=foul.player), quoted(foul.player), "penalty")
        yield button("redeal", "redeal")
    yield button("misread", f"drop {entry.line}")


def foul(entry: Entry, running: RunningGame) -> Json:
    fouls = [found for found in entry.ruling.fouls if found.hindsight or not entry.ruling.accepted]
    return move(entry, running) | {
        "said": [found.message for found in fouls],
        "ways": list(_ways_on(entry, running.sitting.match)),
    }


def heard(entries: Sequence[Entry], running: RunningGame) -> Json | None:
    for entry in reversed(entries[-_HEARD_STAYS_FOR:]):
        if entry.notes.get("source") == "heard" and entry.notes.get("inferred") != "yes":
            # `undo` also restores a move that the call only completed; it skips refused ones.
            is_last = entry.ruling.accepted and entry.line == len(running.sitting.match.lines)
            return move(entry, running) | {"undo": "undo" if is_last else f"drop {entry.line}"}
    return None


def _answers(asked: Question, match: Match) -> list[Json]:
    game, choices = match.timeline.game, list(asked.choices)
    if asked.kind == "place" and isinstance(game, KraakDeCode):
        opened = {str(place + 1) for place in game.codes[game.opponent(game.turn)].open_places}
        choices = [choice for choice in choices if choice not in opened]
    if asked.kind in ("card", "number"):
        return [{"value": choice, asked.kind: choice} for choice in choices]
    if asked.kind == "player":
        return [{"value": name, "label": name} for name in choices]
    return [
        {
            "value": word,
            "label": wording(f"call.{'hit' if word.isdecimal() else word}", place=word),
        }
        for word in choices
    ]


def question(asked: Question, running: RunningGame, picture: str | None) -> Json:
    match = running.sitting.match
    others = {
        "card": button("other-card", pick_cards("which", 1)),
        "number": button("other-number", pick_number("which", match.deck)),
    }
    return {
        "serial": asked.serial,
        "text": for_tapping(asked.message),
        "picture": picture,
        "answers": _answers(asked, match),
        "other": others.get(asked.kind),
        # Until this one is answered, no other call makes sense.
        "isAlone": asked.kind == "place",
    }


def close_up(asked: Question, running: RunningGame) -> str | None:
    if asked.card and running.scene:
        return as_address(running.scene.close_up(asked.card))
    return None
