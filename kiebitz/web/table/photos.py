"""Score a round from a photo of the shown hands. The photo goes back only to whoever sent it."""

import secrets
import threading
from pathlib import Path

from kiebitz.games.page_parts.base import Judged
from kiebitz.web.picture import as_address, uploaded_photo
from kiebitz.web.refusals import Refusal, Text, field
from kiebitz.web.table.page import TablePage
from kiebitz.web.wording import Json

_SHOWN_WIDTH, _KEPT_WIDTH = 1000, 800
_MOST_WAITING = 9
# A photo takes much memory, so several phones take turns.
_reading = threading.Lock()


def _refuse_unless_due(page: TablePage) -> None:
    if page.is_demo or page.view.match.finished or not page.view.parts.scores_photo():
        raise Refusal(409, "stale")


def read(page: TablePage, file: Path) -> Json:
    """The groups of cards, with None for a card that the players are to name."""

    from kiebitz.session.camera.deck_keeper import knowing_all_decks
    from kiebitz.session.camera.scene import Scene, jpeg, narrowed

    with _reading:
        picture = uploaded_photo(file)
        sightings = knowing_all_decks(page.runner.options.deck).read(picture)
    scene, key = Scene(0, picture, sightings), secrets.token_hex(8)
    masked = jpeg(scene.masked(_KEPT_WIDTH))
    with page.table.lock:
        _refuse_unless_due(page)
        parts = page.view.parts
        found, known = parts.groups_in(sightings, scene.size), parts.game.deck_cards
        page.photos = dict([*page.photos.items(), (key, masked)][-_MOST_WAITING:])
    groups: list[Json] = [
        {
            "isHand": is_hand,
            "cards": [seen.card if seen.card in known else None for seen in cards],
            "closeUps": [as_address(scene.close_up(seen)) for seen in cards],
            "outlines": [seen.corners.round().tolist() for seen in cards],
        }
        for cards, is_hand in found
    ]
    return {
        "key": key,
        "picture": as_address(narrowed(picture, _SHOWN_WIDTH)),
        "size": scene.size,
        "groups": groups,
        "hands": [group["cards"] for group in groups if group["isHand"]],
    }


def _judged(page: TablePage, body: Json) -> Judged:
    hands = field(body, "hands", list[list[Text]])
    knocker = field(body, "knocker", str) if "knocker" in body else None
    _refuse_unless_due(page)
    return page.view.parts.verdict_on(hands, field(body, "first", str, ""), knocker)


def judge(page: TablePage, body: Json) -> Json:
    """It changes nothing."""
    with page.table.lock:
        return _judged(page, body).shown


def score(page: TablePage, body: Json) -> None:
    """End the round, and keep the hands and the photo with that move."""
    table, picture = page.table, page.photos.get(field(body, "photo", str, ""))
    with page.as_seen(body):
        if not (move := _judged(page, body).move):
            raise Refusal(400, "bad-field", field="knocker")
        table.input.enter(move, source="page")
        entry = table.match.timeline.last
        if picture and entry and entry.event == move and entry.time is not None:
            table.album.put([entry.time], picture)
        page.photos = {}
        page.count_tap()
