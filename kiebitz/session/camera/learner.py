"""Learn a strange deck during play: ask once for each open card that cannot be read."""

import cmath
import math
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from kiebitz.decoding.evidence import Track
from kiebitz.decoding.observations import Read
from kiebitz.decoding.table_model import Zone
from kiebitz.i18n.phrases import phrase
from kiebitz.session.camera.deck_keeper import DeckKeeper
from kiebitz.session.camera.follower import Follower
from kiebitz.session.questions import Question, Questions, a_card
from referee import InputError, Message
from referee.cards import PLAYING, UNSEEN
from vision.enrolment.deck_reader import DeckReader
from vision.sighting import UNKNOWN, Sighting

# A deck is strange if the models fail on this share of its cards, and on at least this many.
_STRANGE_SHARE, _FEWEST_STRANGE = 0.25, 2
# In seconds: a card is read a few times before it is asked for, and the question then stands.
_READ_FOR, _PATIENCE = 0.8, 30.0
# A question whose card is played on with after this many seconds counts as unanswered.
_IGNORED_AFTER = 5.0
_MOST_IGNORED, _HAND = 3, 3
# After a question is withdrawn, its answer may still come, and must not name the next card.
_LATE_ANSWER = 3.0
# The models may also misname a strange deck, so they are believed only after this many hits.
_HITS_FOR_TRUST = 4


class _Group(NamedTuple):
    """The open cards of the middle, or of one hand."""

    zone: Zone
    tracks: list[Track]


def _groups(follower: Follower) -> Iterator[_Group]:
    cards, tracks = follower.open_cards(), follower.decoder.seen.tracks
    for zone in dict.fromkeys(card.zone for card in cards):
        yield _Group(zone, [tracks[card.track] for card in cards if card.zone == zone])


def _which_card(group: _Group, track: Track, bearings: Mapping[str, float]) -> Message:
    """Counted from its owner's left; in the middle, from that of whoever faces the row."""

    def offsets(player: str) -> dict[int, float]:
        right = -1j * cmath.rect(1, bearings[player])
        return {one.serial: (one.at / right).real for one in group.tracks}

    def spread(player: str) -> float:
        return max(offsets(player).values()) - min(offsets(player).values())

    player = group.zone.owner or max(bearings, key=spread)
    place = sum(offset <= offsets(player)[track.serial] for offset in offsets(player).values())
    key = "ask.shown-card" if group.zone.owner else "ask.middle-card"
    return phrase(key, place=place, player=player)


def _shows_whole(group: _Group, track: Track, whole: set[int]) -> bool:
    """Hands often overlap, and the part of a card that shows can pass for all of it."""
    if not group.zone.owner:
        return track.serial in whole
    return sum(other.serial in whole for other in group.tracks) == len(group.tracks) >= _HAND


class Learner:
    """`name` gives a track its name, or takes that back with `?`."""

    def __init__(
        self, questions: Questions, reader: DeckReader, name: Callable[[int, str], None]
    ) -> None:
        self._questions, self._reader, self._name = questions, reader, name
        # For each open card, whether the models failed on it.
        self._failures: dict[int, bool] = {}
        self._dealt_with: set[int] = set()
        self._answers: list[Read] = []
        self._whole: dict[int, Sighting] = {}
        self._asking: tuple[int, Question] | None = None
        self._withdrawn_at = -math.inf
        self._ignored = 0
        self.keeper = DeckKeeper(reader)
        # For each answer about a card that the models had named, whether they were right.
        self._hits: list[bool] = []

    @property
    def is_active(self) -> bool:
        failed = sum(self._failures.values())
        is_strange = failed >= max(_FEWEST_STRANGE, _STRANGE_SHARE * len(self._failures))
        return (is_strange or not all(self._hits)) and self._ignored < _MOST_IGNORED

    def _needs_name(self, card: Sighting) -> bool:
        is_trusted = len(self._hits) >= _HITS_FOR_TRUST and all(self._hits)
        return not card.is_learnt and (card.card == UNKNOWN or not is_trusted)

    def _take_back(self, follower: Follower, track: int) -> None:
        self._name(track, UNSEEN)
        follower.report(Read(follower.decoder.seen.time, track, {}))
        self._dealt_with.discard(track)
        self._answers = [answer for answer in self._answers if answer.track != track]

    def _take_name(self, follower: Follower, track: int, name: str) -> None:
        """Of two cards with one name, the other is asked for again."""
        for other, card in self._whole.items():
            if other != track and card.is_learnt and card.card == name:
                follower.scorekeeper.announcer.tell(phrase("watch.named-twice", card=name))
                self._take_back(follower, other)
        self._answers.append(named := Read(follower.decoder.seen.time, track, {name: 1.0}))
        self._name(track, name)
        follower.report(named)

    def undo(self, follower: Follower) -> bool:
        """Take the last answer back, if no card has been laid since and it is fresh."""
        seen, last = follower.decoder.seen, self._answers[-1] if self._answers else None
        if not last or last.track not in self._whole or seen.time > last.time + _PATIENCE:
            return False
        if any(track.since > last.time for track in seen.tracks.values()):
            return False
        if self._asking and self._questions.open is self._asking[1]:
            self._questions.withdraw()
            self._dealt_with.discard(self._asking[0])
        follower.scorekeeper.announcer.tell(phrase("watch.name-undone", card=next(iter(last.odds))))
        self._take_back(follower, last.track)
        return True

    def _ask(self, follower: Follower, question: Message, track: Track, card: Sighting) -> None:
        def answered(name: str | None) -> None:
            self._ignored = 0 if name else self._ignored + 1
            if name:
                self._hits += [name == card.card] * (card.card != UNKNOWN)
                self._take_name(follower, track.serial, name)

        if not (self._asking or self._reader.in_use.stored.pictures):
            follower.scorekeeper.announcer.tell(phrase("watch.strange-deck"))
        deck = follower.scorekeeper.match.timeline.game.deck_cards
        answers = a_card([name for name in track.odds if name in deck], deck)
        now = follower.decoder.seen.time
        asked = self._questions.ask(question, answers, answered, now, _PATIENCE, card, False)
        self._dealt_with.add(track.serial)
        self._asking = track.serial, asked

    def see(
        self, follower: Follower, cards: Mapping[int, Sighting], whole: set[int], time: float
    ) -> None:
        """`whole` are the tracks whose pictures can be learnt."""
        self._whole = {track: cards[track] for track in whole & cards.keys()}
        follower.asker.is_held = self._learn(follower, cards, whole, time)
        # A correction alone is no reason to store a deck that the models read.
        if self._asking or self._reader.in_use.stored.pictures:
            try:
                self.keeper.store(follower.scorekeeper.language)
            except InputError as error:
                follower.scorekeeper.announcer.tell(error.message)

    def _learn(
        self, follower: Follower, cards: Mapping[int, Sighting], whole: set[int], time: float
    ) -> bool:
        """Whether it has questions left."""
        unread = []
        is_playing = self._reader.deck.kind == PLAYING
        for group in _groups(follower) if is_playing else ():
            for track in group.tracks:
                is_read = time > track.since + _READ_FOR and track.hidden is None
                if is_read and _shows_whole(group, track, whole) and track.serial in cards:
                    card = cards[track.serial]
                    self._failures[track.serial] = card.card == UNKNOWN or card.is_learnt
                    unread += [(group, track)] * self._needs_name(card)
        if self._asking and self._questions.open is self._asking[1]:
            card_now = cards.get(self._asking[0])
            if card_now and self._needs_name(card_now):
                return True
            self._ignored += time > self._asking[1].time + _IGNORED_AFTER
            self._questions.withdraw()
            self._withdrawn_at = time
        if not self.is_active:
            return False
        for serial, name in follower.proved().items():
            if serial not in self._dealt_with:
                self._dealt_with.add(serial)
                self._name(serial, name)
        unasked = [pair for pair in unread if pair[1].serial not in self._dealt_with]
        if unasked:
            follower.asker.put_off()
        if unasked and not self._questions.open and time > self._withdrawn_at + _LATE_ANSWER:
            first, bearings = unasked[0][0], follower.seats.bearings
            asks = [(_which_card(first, t, bearings), t) for group, t in unasked if group is first]
            question, track = min(asks, key=lambda pair: pair[0].values["place"])
            self._ask(follower, question, track, cards[track.serial])
        return bool(unasked)
