"""Follow one game by its observations: decode them, keep the record, and take what players say."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import takewhile
from typing import Any

from kiebitz.decoding import starts
from kiebitz.decoding.committer import Committer
from kiebitz.decoding.decoder import Decoder
from kiebitz.decoding.doubts import Doubt
from kiebitz.decoding.evidence import Evidence
from kiebitz.decoding.history import History, Move
from kiebitz.decoding.lines import TURN_ORDER
from kiebitz.decoding.observations import (
    HEARD,
    Answered,
    Blind,
    Came,
    Corrected,
    Mirrored,
    Observation,
    Said,
    Seated,
    Told,
    Waited,
    in_a_mirror,
)
from kiebitz.decoding.scorer import zone_at
from kiebitz.decoding.seats import Seats
from kiebitz.decoding.table_model import STACK, Card, TableModel
from kiebitz.decoding.weights import Weights, fitted
from kiebitz.games import registry
from kiebitz.i18n.phrases import phrase
from kiebitz.session.answering import settle, standings
from kiebitz.session.camera.asking import Asker
from kiebitz.session.questions import Questions
from kiebitz.session.scorekeeper import Scorekeeper, Step
from kiebitz.storage.questions import Ask, OpenQuestion
from referee import InputError, Match, Message, Ruling, words
from referee.cards import UNSEEN
from referee.events import Call, Correction, Event, players_of
from referee.outcomes import RoundEnded
from referee.timeline import Entry

# In seconds: a move that is typed this long after the camera saw it is that same move.
_TOLD_LATE = 20.0
_DEALT, _TURNED_WITHIN = 4.0, 6.0


def table_model(game: str) -> TableModel[Any]:
    if not (module := registry.module(game, "table")):
        raise InputError(phrase("watch.no-camera-game", game=game))
    model: TableModel[Any] = module.MODEL
    return model


def _confirms(told: Event, entry: Entry) -> bool:
    """Whether it tells the same move, as far as that was known."""
    said, seen = (words.split(str(event)).words for event in (told, entry.event))
    is_guess = "who" in entry.notes and bool(players_of(told))
    known = [word for word in seen[is_guess:] if word != UNSEEN]
    return type(told) is type(entry.event) and len(said) == len(seen) and set(known) <= set(said)


class Follower:
    """`before` is the follower of the last game at this table."""

    def __init__(
        self,
        scorekeeper: Scorekeeper,
        questions: Questions,
        before: "Follower | None" = None,
        weights: Weights | None = None,
    ) -> None:
        self.scorekeeper, self._weights = scorekeeper, weights or fitted()
        self.model = table_model(self.match.game)
        # Where answers go; a watcher logs them on the way.
        self.report: Callable[[Observation], None] = self.observe
        self.asker = Asker(scorekeeper, questions, self.take_answer)
        # While this is the record's last line, undo means the last move.
        self._last_line = 0
        self._public: set[int] = set()
        seen = before.decoder.seen if before else Evidence()
        seats = before.seats if before else Seats.evenly(self.match.players)
        # The next game's first cards may lie there already.
        dealt = (
            (n for n in before.best.loose if seen.tracks[n].since > seen.time - _DEALT)
            if before
            else ()
        )
        first = Move(self.match.timeline.game, -math.inf)
        self._start(History(first, 0.0, seats, loose=tuple(dealt)), seen)

    @property
    def match(self) -> Match:
        return self.scorekeeper.match

    @property
    def best(self) -> History:
        return self._committer.best

    @property
    def seats(self) -> Seats:
        return self.best.seats

    @property
    def doubts(self) -> dict[Move, Doubt]:
        return self._committer.doubts

    def _start(self, table: History, seen: Evidence) -> None:
        """The record is the truth so far, and the camera goes on from it."""
        histories = starts.starts(self.model, self._weights, self.match, table, seen)
        self.decoder = Decoder(self.model, self._weights, histories, seen)
        self._committer = Committer(self.match, self.decoder, self._write)

    def _start_again(self, renamed: Mapping[str, str] | None = None) -> None:
        written = set(self._committer.written)
        last = next(m for m in self.best.last.back_to(-1) if m in written or not m.before)
        # Where an answer proves a rival right, that one knows better who sits where.
        rivals = (one.history for one in self.decoder.beam)
        agreeing = (one for one in (self.best, *rivals) if one.game.scores() == self.match.scores)
        table = starts.as_of(self.best, last)._replace(seats=next(agreeing, self.best).seats)
        self._start(starts.renamed(table, renamed) if renamed else table, self.decoder.seen)
        self._commit()

    def _write(self, step: Event | Correction, time: float, notes: Mapping[str, str]) -> Ruling:
        time = max(time, 0)
        (ruling,) = self.scorekeeper.record(
            [Step(step, time, notes.get("source", ""), notes=notes)]
        )
        self._last_line = ruling.line
        return ruling

    def _commit(self, at_once: bool = False) -> None:
        announcer, known = self.scorekeeper.announcer, len(self.match.lines)
        if at_once:
            self.decoder.catch_up()
        before, was_asking = self.match.scores, self.asker.is_asking
        news = self._committer.commit(at_once)
        if len(self.match.lines) > known or news:
            written = (card for move in self._committer.written[-20:] for card in move.laid)
            self._public = {card.track for card in written}
            told = announcer.told
            announcer.announce([one.ruling for one in news], [one.is_aloud for one in news])
            is_retold = any(" drop " in line for line in self.match.lines[known:])
            if (
                is_retold
                and self.match.scores != before
                and told == announcer.told
                and not was_asking
            ):
                self._tell_score_if_sure()
        self.asker.ask(self.decoder.seen.time)

    def _tell_score_if_sure(self) -> None:
        if not self.asker.open_questions():
            self.scorekeeper.announcer.tell(
                phrase("watch.score-retold", standings=standings(self.match))
            )

    def take_answer(self, question: OpenQuestion, answer: str) -> None:
        self.report(Answered(self.decoder.seen.time, question.time, answer, question.ask or ""))

    def _answer(self, answered: Answered) -> None:
        if not (question := self.asker.question_about(answered.about, answered.ask)):
            return
        if lines := self.asker.lines_for(question, answered.answer):
            self._commit(at_once=True)
            if question := self.asker.question_about(answered.about, answered.ask):
                lines = self.asker.lines_for(question, answered.answer)
            if question and lines:
                settle(self.scorekeeper, lines, answered.time)
                self._start_again()
        elif question.ask in (Ask.OPENER, Ask.ORDER) and answered.answer in self.seats.bearings:
            is_reversed = question.ask is Ask.ORDER
            self._seat(
                self.seats.rearranged(question.answers[0].value, answered.answer, is_reversed)
            )

    def _seat(self, bearings: dict[str, float]) -> None:
        self.decoder.place_seats(bearings)
        self._commit()

    def _undone(self, corrected: Corrected) -> list[Correction]:
        """Undo means the last move that was seen, not the last line about it."""
        entries = self.match.timeline.entries
        is_ours = self._last_line == len(self.match.lines)
        if corrected.correction.word != "undo" or not entries or not is_ours:
            return [corrected.correction]
        count = 1
        while count < len(entries) and entries[-count - 1].notes.get("source") == TURN_ORDER:
            count += 1
        return [Correction("drop", entry.line) for entry in entries[: -count - 1 : -1]]

    def _correct(self, corrected: Corrected) -> None:
        self.decoder.catch_up()
        self._committer.choose()
        corrections, names = self._undone(corrected), self.match.names
        first, *others = (Step(each, corrected.time, corrected.source) for each in corrections)
        self.scorekeeper.enter(first)
        self.scorekeeper.record(others)
        if corrections != [corrected.correction]:
            self._last_line = len(self.match.lines)
        renamed = {
            old: new for old, new in zip(names, self.match.names, strict=False) if old != new
        }
        if renamed:
            self.asker.put_off()
        self._start_again(renamed)

    def _lead_to(self, event: Event) -> tuple[Event, ...] | None:
        """The fewest silent moves after which this one is legal."""
        routes = self.decoder.router.reachable(self.match.timeline.game.copy())
        usual = (route for route in routes if not route.is_odd)
        return next((route.silent for route in usual if not route.game.objection(event)), None)

    def _has_guessed(self) -> bool:
        """Whether the rules may object to a move only because of a guess since the last deal."""
        entries = reversed(self.match.timeline.entries)
        recent = takewhile(lambda entry: not entry.ruling.outcome(RoundEnded), entries)
        return any("inferred" in e.notes and not isinstance(e.event, Call) for e in recent)

    def _tell(self, told: Told) -> None:
        """A player's own word is judged at once, and counts once if the camera saw the move too."""
        self._commit(at_once=True)
        step = Step(told.event, told.time, told.source)
        recent = [e for e in self.match.timeline.entries if (e.time or 0) > told.time - _TOLD_LATE]
        seen = (e for e in reversed(recent) if e.notes.get("source") == "camera")
        if same := next((entry for entry in seen if _confirms(told.event, entry)), None):
            self.scorekeeper.record([replace(step, event=Correction("fix", same.line, told.event))])
        else:
            silent = self._lead_to(told.event) or ()
            if not silent and self.match.objection(told.event) and self._has_guessed():
                step = replace(step, notes={"foul": "open", "ask": Ask.FOUL})
            self.scorekeeper.enter(*(Step(e, told.time, TURN_ORDER, True) for e in silent), step)
        self._start_again()

    def _as_told(self, said: Said) -> Told | None:
        """A typed word that the rules refuse is no matter for the camera."""
        word = next(iter(said.chances))
        player = said.player or self.best.game.view().turn
        if said.source == HEARD or word not in self.best.game.verbs or not player:
            return None
        games = {move.game for move in self.best.last.back_to(self.best.last.depth - 2)}
        calls = [
            Call(name, word) for name in ([said.player] if said.player else self.match.players)
        ]
        routes = (route for game in games for route in self.decoder.router.reachable(game))
        is_legal = any(not route.game.objection(call) for route in routes for call in calls)
        return None if is_legal else Told(said.time, Call(player, word), said.source)

    def _as_said(self, told: Told) -> Said | None:
        """A word must not settle the record while the card of a called number may still show."""
        last, call = self.best.last, told.event
        is_shown = any(card.track for card in last.laid)
        is_awaited = last.call and not is_shown and told.time < last.time + _TURNED_WITHIN
        acts = self.decoder.router.options(last.game) if is_awaited else ()
        if isinstance(call, Call) and any(act.move == call and not act.lays for act in acts):
            return Said(told.time, {call.word: 1.0}, told.source, call.player)
        return None

    def _opens_a_pile(self, came: Came) -> bool:
        """Whether a closed card lies where the last pile did, once that has been collected."""
        zone, tracks = zone_at(self.best, came.at), self.decoder.seen.tracks
        is_collected = all(tracks[n].left for n in self.best.spent if n in tracks)
        return bool(zone and zone.layout == STACK and is_collected and not came.is_face_up)

    def observe(self, seen: Observation) -> None:
        seen = (isinstance(seen, Told) and self._as_said(seen)) or seen
        seen = (isinstance(seen, Said) and self._as_told(seen)) or seen
        match seen:
            case Corrected():
                self._correct(seen)
            case Told():
                self._tell(seen)
            case Answered():
                self._answer(seen)
            case Seated(_, player, bearing) if player in self.seats.bearings:
                self._seat({player: bearing})
            case Mirrored():
                self.decoder.decode_again(-math.inf, in_a_mirror)
            case _:
                self.decoder.observe(seen)
                if isinstance(seen, Came) and self._opens_a_pile(seen):
                    self.asker.number_due = seen.since
                    self.asker.ask(seen.time)
                if isinstance(seen, Waited | Blind | Said) and not self.decoder.is_behind:
                    self._commit()

    def finish(self) -> None:
        """Write all that is not written yet."""
        self._commit(at_once=True)

    def public(self) -> set[int]:
        """The tracks that everyone may see: those of the record's moves, wherever they now lie."""
        unwritten = self.best.last.back_to(
            self._committer.written[-1].depth if self._committer.written else 0
        )
        waiting = {(card.zone, card.name) for move in unwritten for card in move.laid}
        lying = (card for card in self.best.cards if (card.zone, card.name) not in waiting)
        tracks = self._public | {card.track for card in lying}
        return {
            n for n, track in self.decoder.seen.tracks.items() if n in tracks and not track.left
        }

    def laid_at(self, time: float) -> set[int]:
        """The tracks of the faces that the record's moves of this time have laid."""
        moves = (one for one in self._committer.written if round(one.time, 1) == round(time, 1))
        return {card.track for move in moves for card in move.laid if card.is_face_up}

    def lately_public(self) -> set[int]:
        """With the tracks of the last moves that have left since."""
        return self.public() | self._public

    def open_cards(self) -> list[Card]:
        """The faces of the last moves that players may be asked to name. One hand alone is not."""
        moves = list(self.best.last.back_to(self.best.last.depth - len(self.match.players) - 1))
        laid = [card for move in moves for card in move.laid]
        cards = {card.track: card for card in (*laid, *self.best.cards) if card.is_face_up}
        tracks = self.decoder.seen.tracks
        lying = [card for n, card in cards.items() if n in tracks and tracks[n].left is None]
        is_showdown = len({card.zone.owner for card in lying} - {""}) > 1
        return [card for card in lying if is_showdown or not card.zone.owner]

    def proved(self) -> dict[int, str]:
        """The names that the rules give to the unread cards of the last moves."""
        proved = {}
        for move in self._committer.written[-len(self.match.players) :]:
            unread = [card.track for card in move.laid if card.name == UNSEEN]
            named = {card for event in move.events for card in getattr(event, "cards", ())}
            others = named - {UNSEEN, *(card.name for card in move.laid)}
            if len(unread) == len(others) == 1 and unread[0] and move.laid[0].is_face_up:
                proved[unread[0]] = others.pop()
        return proved

    def waiting(self) -> Message | None:
        """What the camera waits for, if that is more than the next move."""
        rows = [card for card in self.best.cards if not card.is_face_up and card.zone.owner]
        if rows and not self.best.places:
            return phrase("watch.rows", size=sum(card.zone == rows[0].zone for card in rows))
        return None

    def table(self) -> tuple[Message, ...]:
        return self.match.view.table

    @property
    def is_settled(self) -> bool:
        """The game is over, and in every history that is close."""
        return self.match.finished and not self._committer.has_rival_result

    def why_no_game(self) -> Message:
        seen = self.decoder.seen
        is_blind = sum(gap.end - gap.start for gap in seen.gaps[1:]) > seen.time / 2
        reason = "blind" if is_blind else "no-moves" if seen.tracks else "no-cards"
        return phrase(f"no-game.{reason}", waiting=self.waiting() or self.match.view.waiting)
