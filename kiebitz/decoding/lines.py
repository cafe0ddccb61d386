"""The lines of the record that a history comes to: what was seen, and what is only a guess."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from kiebitz.decoding.doubts import DOUBTFUL, Doubt
from kiebitz.decoding.evidence import Gap
from kiebitz.decoding.history import Move
from kiebitz.decoding.routes import played
from kiebitz.storage.questions import Ask
from referee.cards import UNSEEN
from referee.events import Call, Correction, Event, Lose, Reveal, Swap, players_of, verb_of
from referee.notation import notes_of
from referee.outcomes import RoundEnded

CAMERA, TURN_ORDER, HINDSIGHT = "camera", "turn-order", "hindsight"
_GUESS = {"inferred": "yes"}
_SURE = Doubt()


class Line(NamedTuple):
    step: Event | Correction
    move: Move
    notes: Mapping[str, str]
    # It is called a foul; it may be spoken.
    accuses: bool = False
    is_aloud: bool = False

    @property
    def is_guess(self) -> bool:
        return "inferred" in self.notes


def _has_blank(event: Event) -> bool:
    return UNSEEN in str(event).split()[1:]


def _agreed(event: Event, others: Sequence[Event]) -> Event:
    """The event with `?` for each card and number that one of the others has otherwise."""
    blanks: dict[str, Any] = {}
    for name, held in vars(event).items():
        theirs = [getattr(other, name) for other in others]
        if name in ("cards", "given", "taken"):
            blank = UNSEEN if verb_of(event) in ("middle", "swap") else None
            is_same = [all(card in cards for cards in theirs) for card in held]
            blanks[name] = tuple(
                c if same else blank for c, same in zip(held, is_same, strict=True)
            )
        elif name in ("number", "shape", "below") and any(
            one not in (None, held) for one in theirs
        ):
            blanks["number" if name == "below" else name] = None
    return replace(event, **blanks)


def _is_plain_foul(move: Move, doubt: Doubt) -> bool:
    """A number may be a slip, and so may any of the earlier lines on which hindsight rests."""
    assert move.foul and move.before
    # Players who take a move back have seen the foul too.
    is_firm = doubt.weight < DOUBTFUL * (2 if move.is_taken_back else 1)
    if move.foul.hindsight or move.is_unseen or move.is_against_arms or not is_firm:
        return False
    is_seen = all(card.track for card in move.laid) and all(card.left for card in move.taken)
    if move.is_taken_back or doubt.is_confused:
        return move.is_taken_back and (is_seen or not doubt.is_confused)
    unheard: dict[str, Any] = {"number": None} if move.call and move.laid else {}
    events = [replace(event, **unheard) for event in move.events]
    anyway = played(move.before.game, (*move.silent, *events), False)
    return is_seen and bool(anyway and anyway.fouls)


def _silent(move: Move) -> Iterator[Line]:
    return (
        Line(event, move, {"source": TURN_ORDER} | notes_of(event) | _GUESS)
        for event in move.silent
    )


def _own(move: Move, doubt: Doubt) -> Iterator[Line]:
    accuses = bool(move.foul) and _is_plain_foul(move, doubt)
    if move.is_taken_back and not accuses:
        return
    weighty = [other for weight, other in doubt.others.values() if other and weight > DOUBTFUL / 4]
    others = [] if doubt.is_firm or accuses else weighty
    is_silent = not move.act or (move.act.is_silent and not move.call)
    is_word = move.call and not (move.taken or move.laid)
    source = TURN_ORDER if is_silent else move.call.source if move.call and is_word else CAMERA
    for event in move.events:
        rivals = [e for other in others for e in other.events if type(e) is type(event)]
        is_hidden = move.is_unseen and not (move.act and move.act.is_private)
        agreed = _agreed(event, rivals) if len(move.events) < 3 else event
        if isinstance(agreed, Swap) and is_hidden:
            agreed = replace(agreed, taken=(UNSEEN,) * len(agreed.taken))
        is_unread = any(card.name == UNSEEN and card.is_face_up for card in move.laid)
        is_unread |= bool(move.laid) and not any(card.track for card in move.laid)
        is_open = (
            is_silent or is_hidden or is_unread or _has_blank(agreed) or isinstance(event, Lose)
        )
        is_guess = not accuses and (
            is_open or doubt.is_confused or not doubt.is_firm or bool(move.foul)
        )
        notes = {"source": source} | (_GUESS if is_guess else {})
        is_anyones = is_hidden and isinstance(event, Swap)
        if is_anyones or any(
            players_of(e) != players_of(event) for e in rivals if not isinstance(e, Lose)
        ):
            notes["who"] = "open"
        is_result = bool(move.outcomes) and event is move.events[-1] and not move.foul
        is_result &= not isinstance(event, Lose) or bool(move.before and move.before.is_private)
        yield Line(agreed, move, notes, accuses, not doubt.ask and (is_result or not is_guess))


def _showdown(hands: list[Move], last: Move, doubts: Mapping[Move, Doubt]) -> Iterator[Line]:
    """Hands are written only where they are firm, and never one alone that decides nothing."""
    ended = next((one for one in last.outcomes if isinstance(one, RoundEnded)), None)
    is_hand, doubt = bool(last.act and last.act.is_private), doubts.get(last, _SURE)
    hands = hands + [last] * is_hand
    firm = [hand for hand in hands if hand.events and doubts.get(hand, _SURE).is_firm]
    is_whole = is_hand and len(firm) == len(hands) and not doubt.ask
    for move in dict.fromkeys([*hands, last]):
        yield from _silent(move)
    for hand in firm if is_whole or len(hands) > 1 else ():
        if is_whole or hand is not last:
            yield from _own(hand, _SURE)
    if is_hand and ended and not is_whole:
        losers = Lose(ended.losers or tuple(ended.hands))
        yield Line(losers, last, {"source": CAMERA} | _GUESS, is_aloud=not doubt.ask)
    elif not is_hand:
        yield from _own(last, doubt)


def lines(moves: Sequence[Move], doubts: Mapping[Move, Doubt], is_over: bool) -> Iterator[Line]:
    hands: list[Move] = []
    for at, move in enumerate(moves):
        if move.is_private:
            hands.append(move)
        elif move.outcomes and (hands or (move.act and move.act.is_private)):
            yield from _showdown(hands, move, doubts)
            hands = []
        else:
            yield from (line for each in (*hands, move) for line in _silent(each))
            hands = [replace(hand, silent=()) for hand in hands]
            yield from (own := list(_own(move, doubts.get(move, _SURE))))
            is_played_on = not move.is_taken_back and (is_over or at + 1 < len(moves))
            if own and own[-1].accuses and is_played_on:
                yield Line(Correction("allow"), move, {"source": CAMERA})


def _carriers(found: Sequence[Line], time: float, ask: Ask) -> Iterator[int]:
    """The lines that a question about this moment may rest on, the best first."""
    earlier = [at for at, line in enumerate(found) if line.move.time <= time][::-1]
    for at in [*earlier, *range(len(found))]:
        step, line = found[at].step, found[at]
        if isinstance(step, Correction) or line.accuses or "ask" in line.notes:
            continue
        match ask:
            case Ask.LOSER if not isinstance(step, Lose):
                continue
            case Ask.BLUFF if not isinstance(step, Reveal):
                continue
            case Ask.DOUBTER if not (isinstance(step, Call) and step.word == "doubt"):
                continue
        yield at


def with_notes(
    found: list[Line], asks: Iterable[tuple[float, Ask]], gaps: Iterable[Gap]
) -> list[Line]:
    """A question goes on the line that rests on it, and a gap on the first line after it."""
    for time, ask in asks:
        at = next(_carriers(found, time, ask), next(_carriers(found, time, Ask.SCORE), None))
        if at is not None:
            found[at] = found[at]._replace(notes={**found[at].notes, "ask": ask})
    for gap in gaps:
        later = (at for at, line in enumerate(found) if line.move.act and line.move.end > gap.start)
        if (at := next(later, None)) is not None and not isinstance(found[at].step, Correction):
            seconds = round(gap.end - gap.start) + int(found[at].notes.get("gap", 0))
            found[at] = found[at]._replace(notes={**found[at].notes, "gap": str(seconds)})
    return found
