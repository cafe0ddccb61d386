"""Changes that are no move, in any game: cards that are lifted and put back, and strays."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from kiebitz.decoding import places
from kiebitz.decoding.evidence import HORIZON, Evidence, Track
from kiebitz.decoding.history import History
from kiebitz.decoding.observations import Said
from kiebitz.decoding.routes import played
from kiebitz.decoding.scorer import NEAR, Scorer, is_known, zone_at
from kiebitz.decoding.table_model import ROW, SPREAD, STACK, Card
from kiebitz.decoding.visits import visits
from referee.cards import UNSEEN

# In seconds: after an outcome, players turn their cards up for about this long.
_AFTERMATH = 15.0
# In seconds: the arm that takes a card away is there so long before and after.
_REACHING, _LEAVING = 1.5, 0.6
# In seconds: two tracks that showed together for this long are two cards.
_TOGETHER = 4.0
# In card widths: no hand is shown farther from the middle.
_REACH = 10.0
# In card widths from the middle of a spread: a card out there is no longer one of it.
_PUSHED_ASIDE = 2.9
# In seconds after a move: its cards may still be on their way to their places.
_SETTLING = 2.5
# Leaving a change unexplained at this cost is a lapse.
WEIGHTY = 5.5


def _could_return_to(history: History, card: Card, track: Track) -> bool:
    """A card on a pile is covered by the next, which looks just like its return."""
    zone, points = card.zone, history.places.get(card.zone)
    if card.is_face_up != track.is_face_up or track.left is not None or zone.layout == STACK:
        return False
    if not points:
        return zone.layout != ROW
    if zone.layout != ROW and abs(track.at - places.mean(points)) > _PUSHED_ASIDE:
        return False
    return places.distance(zone, points, track.at) < NEAR[zone.layout] + 0.8


def _is_plainly(card: Card, track: Track) -> bool:
    name = track.name
    if card.is_face_up:
        return card.name == name != UNSEEN
    return UNSEEN in (name, card.name) or card.name == name


def _lay_elsewhere(card: Card, track: Track, seen: Evidence) -> bool:
    """Whether the track showed at another place while the card still lay at its own."""
    if not (card.track and card.left) or abs(track.at - card.at) < NEAR[SPREAD]:
        return False
    own = seen.tracks.get(card.track)
    return track.noticed < ((own and own.hidden) or card.left) - _TOGETHER


def _returns(history: History, seen: Evidence) -> Iterator[tuple[Card, Track]]:
    """The card that left last comes first."""
    if away := [card for card in history.cards if card.left is not None or not card.track]:
        away.sort(key=lambda card: (card.name == UNSEEN, -(card.left or 0)))
        for track in map(seen.tracks.__getitem__, history.loose + history.lingering):
            for card in (card for card in away if _could_return_to(history, card, track)):
                if track.serial in history.lingering or not _lay_elsewhere(card, track, seen):
                    yield card, track


def _put_back(history: History, card: Card, track: Track, cost: float) -> History:
    name = track.name if card.name == UNSEEN else card.name
    cards, zone = list(history.cards), card.zone
    is_pushed = zone.layout == SPREAD and abs(track.at - card.at) > NEAR[SPREAD]
    pushed = card.left if is_pushed and card.track else None
    cards[cards.index(card)] = Card(
        zone, name, card.is_face_up, track.serial, track.at, None, pushed
    )
    own = [one for one in cards if one.zone == zone and one.track]
    points = tuple(one.at for one in own)
    # Cards that are pushed aside may be making room, so the zone still lies where they were.
    if any(one.pushed and one.pushed > history.last.end + _SETTLING for one in own):
        old = history.places.get(zone, ())
        points += tuple(at for at in old if places.distance(zone, points, at) > NEAR[SPREAD] / 2)
    return history._replace(
        cost=history.cost + cost,
        cards=tuple(cards),
        places={
            **history.places,
            zone: places.ends([*history.places[zone], track.at]) if zone.layout == ROW else points,
        },
        loose=tuple(serial for serial in history.loose if serial != track.serial),
        lingering=tuple(serial for serial in history.lingering if serial != track.serial),
    )


def with_cards_put_back(history: History, seen: Evidence, scorer: Scorer) -> History:
    """A missing card that plainly lies in its zone again was only lifted."""
    while pair := next((pair for pair in _returns(history, seen) if _is_plainly(*pair)), None):
        history = _put_back(history, *pair, scorer.put_back(*pair))
    return history


def doubtful_returns(
    history: History, seen: Evidence, scorer: Scorer, fresh: Collection[object] | None
) -> Iterator[History]:
    """The history with a missing card put back, and now or before misread or unread."""
    for card, track in _returns(history, seen):
        if fresh is None or track.serial in fresh or card.track in fresh:
            stray = scorer.stray(history, track)
            reading = stray if card.name == UNSEEN else scorer.reading(track, card.name, True)
            if reading <= stray:
                yield _put_back(history, card, track, scorer.put_back(card, track) + reading)


def _followed(card: Card, seen: Evidence) -> Card:
    track = seen.tracks.get(card.track) if card.left is None else None
    if track and (track.left is not None or track.at != card.at):
        return card._replace(at=track.at, left=track.left)
    return card


def is_striking(history: History, track: Track, now: float) -> bool:
    """Whether a stray is a face that lay in plain sight during play."""
    has_lain = (now if track.left is None else track.left) - track.since > 2
    if not (has_lain and track.is_face_up and track.name != UNSEEN) or is_known(history, track):
        return False
    has_rows = any(zone.layout == ROW for zone in history.places)
    is_near = not has_rows and abs(track.at - places.centre_of(history.places, track.at)) < _REACH
    if not (is_near or zone_at(history, track.at)):
        return False
    before = next((m for m in history.last.back_to(0) if m.time < track.since - 1), None)
    return not (before and before.outcomes and track.since < before.time + _AFTERMATH)


def _written_off(history: History, seen: Evidence, scorer: Scorer) -> History:
    """What is long over will get no other explanation."""
    old = seen.time - HORIZON
    left = (t for t in map(seen.tracks.__getitem__, history.loose) if t.left is not None)
    gone = [track for track in left if (track.left or 0) < old or is_known(history, track)]
    calls = [call for call in history.calls if call.time < old]
    if not (gone or calls):
        return history
    over = {*(track.serial for track in gone), *calls}
    striking = (track.since for track in gone if is_striking(history, track, seen.time))
    pending = [one for one in scorer.pending(history, seen) if one.what in over]
    return history._replace(
        cost=history.cost + sum(one.now for one in pending),
        lapses=(*history.lapses, *(one.time for one in pending if one.now > WEIGHTY)),
        loose=tuple(serial for serial in history.loose if serial not in over),
        calls=tuple(call for call in history.calls if call not in over),
        strays=(*history.strays, *striking),
        bystanders=(*history.bystanders, *(t for t in gone if t.is_face_up and not t.was_carried)),
    )


def caught_up(
    history: History, seen: Evidence, came: Sequence[int], calls: Sequence[Said]
) -> History:
    """The history with the latest changes, none of them explained yet."""
    tracks = seen.tracks
    return history._replace(
        cards=tuple([_followed(card, seen) for card in history.cards]),
        loose=tuple([serial for serial in (*history.loose, *came) if serial in tracks]),
        lingering=tuple([n for n in history.lingering if n in tracks and tracks[n].left is None]),
        calls=(*history.calls, *calls),
    )


def _collected(history: History, seen: Evidence, scorer: Scorer) -> History:
    """A pile is mostly taken by the player who got it."""
    spent = history.spent if history.collector else ()
    if not (track := next(filter(None, map(seen.tracks.get, spent)), None)) or track.left is None:
        return history
    start, centre = track.hidden or track.left, places.centre_of(history.places, seen.centre)
    arms = visits(seen, start - _REACHING, track.left + _LEAVING, [track.at], centre)
    cost = scorer.misfit_of_arms(history, history.collector, arms)[0] * scorer.weights.loose_arm
    return history._replace(cost=history.cost + cost, collector="")


def tidied(history: History, seen: Evidence, scorer: Scorer) -> History:
    history = _collected(_written_off(history, seen, scorer), seen, scorer)
    return with_cards_put_back(history, seen, scorer)


def taken_back(history: History, seen: Evidence, scorer: Scorer) -> History | None:
    """The last move was a foul, its cards have left again, and those that it took are back."""
    foul = history.last
    if not (foul.foul and foul.before) or foul.is_taken_back or foul.foul.hindsight:
        return None
    cards, stay = list(history.cards), history.lingering
    for card in foul.laid:
        same = [one for one in cards if (one.zone, one.name) == (card.zone, card.name)]
        for one in same[:1]:
            cards.remove(one)
            if not (track := seen.tracks.get(one.track)) or track.left is not None:
                continue
            if track.is_face_up and track.hidden is None and one.track == card.track:
                return None
            stay += (one.track,) * (track.is_face_up or one.track != card.track)
    cards += [card._replace(left=seen.time) for card in foul.taken]
    table = history._replace(cards=tuple(cards), lingering=stay)
    back = with_cards_put_back(table, seen, scorer)
    if foul.taken and back is table:
        return None
    led = played(foul.before.game, foul.silent, True)
    assert led
    return back._replace(last=replace(foul, game=led.game, outcomes=(), is_taken_back=True))
