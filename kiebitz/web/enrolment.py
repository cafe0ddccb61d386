"""Teach Kiebitz a deck from the start page: photos in, a picture to check, a deck file out."""

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from starlette.requests import Request
from starlette.routing import Route

from kiebitz.storage import archive
from kiebitz.storage.safe_writing import write_new
from kiebitz.web import choices
from kiebitz.web.endpoints import Endpoints, file_name, photo_landing
from kiebitz.web.picture import as_address, uploaded_photo
from kiebitz.web.refusals import Refusal
from kiebitz.web.wording import Json
from referee.deck_file import DeckFile
from referee.games import find_game

if TYPE_CHECKING:
    import numpy as np

_MOST_PHOTOS = 4


class DeckEnrolment:
    def __init__(self, endpoints: Endpoints) -> None:
        self._endpoints = endpoints
        self._photos: list[tuple[str, np.ndarray]] = []
        self._learnt: DeckFile | None = None

    def _add(self, request: Request, file: Path) -> None:
        earlier = [] if request.query_params.get("place", "0") == "0" else self._photos
        if len(earlier) >= _MOST_PHOTOS:
            raise Refusal(422, "too-many-photos", count=_MOST_PHOTOS)
        self._photos = [*earlier, (file_name(request), uploaded_photo(file))]

    def _check(self, _: Request, body: Json) -> Json:
        from kiebitz.decks.enrolling import RefusedError, enrol
        from kiebitz.decks.order import Order

        chosen, photos, self._photos, self._learnt = (
            choices.read_choices(body),
            self._photos,
            [],
            None,
        )
        if not photos:
            raise Refusal(409, "stale")
        try:
            made = enrol(photos, Order(DeckFile(find_game(chosen.game).deck_kind)))
        except RefusedError as error:
            return {"picture": as_address(error.check), "notes": [error.message], "isFit": False}
        self._learnt = made.deck
        return {"picture": as_address(made.check), "notes": made.warnings, "isFit": True}

    def _save(self, _: Request, __: Json) -> Json:
        if not (deck := self._learnt):
            raise Refusal(409, "stale")
        path = (
            archive.data_folder() / "decks" / f"{datetime.now():%Y-%m-%d-%H%M%S}-{deck.kind}.toml"
        )
        write_new(path, deck.text.encode())
        self._learnt = None
        return {"file": str(path)}

    def routes(self) -> list[Route]:
        return [
            self._endpoints.upload("deck/photo", photo_landing, self._add),
            self._endpoints.route("POST", "deck/check", self._check),
            self._endpoints.route("POST", "deck/save", self._save),
        ]
