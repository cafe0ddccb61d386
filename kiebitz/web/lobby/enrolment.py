"""Teach Kiebitz a deck from the start page: pictures in, cards to name, a stored deck out."""

import base64
import threading
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from starlette.requests import Request
from starlette.routing import Route

from kiebitz.decks.order import spoken_name
from kiebitz.i18n.phrases import phrase
from kiebitz.session.new_match import open_numbers
from kiebitz.storage import decks, settings
from kiebitz.web.endpoints import Endpoints, file_name, photo_landing
from kiebitz.web.lobby import choices
from kiebitz.web.lobby.previewer import Previewer
from kiebitz.web.lobby.stored_decks import typed_name
from kiebitz.web.picture import uploaded_photo
from kiebitz.web.refusals import Refusal, field
from kiebitz.web.wording import Json
from referee import Message
from referee.deck_file import NUMBERS, PLAYING, SUIT_KINDS, DeckFile
from referee.games import find_game

if TYPE_CHECKING:
    import numpy as np

    from kiebitz.decks.draft import Card, Draft

# One for each card of the largest deck.
_MOST_PHOTOS = 121


def _shown(draft: "Draft", card: "Card") -> Json:
    return {
        "picture": f"data:image/jpeg;base64,{base64.b64encode(card.picture).decode()}",
        "name": card.name,
        "looksLike": draft.contradiction(card),
        "isLeftOut": card.is_left_out,
    }


def _view(draft: "Draft", language: str, notes: Sequence[Message] = ()) -> Json:
    labels = {
        suits: {name: spoken_name(name, suits, language) for name in draft.names}
        for suits in SUIT_KINDS
    }
    return {
        "cards": [_shown(draft, card) for card in draft.cards],
        "names": draft.names,
        "labels": labels,
        "suits": draft.suits,
        "missing": draft.missing,
        "mayBeSorted": draft.may_be_sorted,
        "isFit": bool(draft.deck(draft.suits).pictures) and not draft.unnamed,
        "notes": list(notes),
    }


def _blank_deck(chosen: choices.Choices) -> DeckFile:
    is_playing = find_game(chosen.game).deck_kind == PLAYING
    return DeckFile(PLAYING) if is_playing else DeckFile(NUMBERS, open_numbers(chosen.deck))


class DeckEnrolment:
    """A picture at place 0 begins a new deck. Later ones add to it, also after a check."""

    def __init__(self, endpoints: Endpoints, previewer: Previewer) -> None:
        self._endpoints, self._previewer = endpoints, previewer
        self._lock = threading.Lock()
        # The pictures that wait for a check, by their place. As JPEGs, since they may be many.
        self._photos: dict[int, tuple[str | Message, np.ndarray]] = {}
        self._draft: Draft | None = None
        self._game = ""

    def _add(self, place: int, name: str | Message, picture: "np.ndarray") -> None:
        from kiebitz.decks.layout import packed

        if not 0 <= place < _MOST_PHOTOS:
            raise Refusal(422, "too-many-photos", count=_MOST_PHOTOS)
        with self._lock:
            if place == 0:
                self._photos, self._draft = {}, None
            self._photos[place] = name, packed(picture)

    def _add_photo(self, request: Request, file: Path) -> None:
        is_first = request.query_params.get("place", "0") == "0"
        place = 0 if is_first else max(self._photos, default=0) + 1
        self._add(place, file_name(request), uploaded_photo(file))

    def _add_shot(self, _: Request, body: Json) -> None:
        chosen, place = choices.read_choices(body), field(body, "place", int, 0)
        picture = self._previewer.snapshot(chosen)
        picture = picture[:, ::-1].copy() if chosen.is_mirrored else picture
        # A double tap takes the same picture again, and not a further one.
        self._add(place, phrase("enrol.shot", place=place + 1), picture)

    def _check(self, request: Request, body: Json) -> Json:
        from kiebitz.decks.draft import Draft
        from kiebitz.decks.layout import unpacked

        chosen, in_any_order = choices.read_choices(body), field(body, "anyOrder", bool, False)
        with self._lock:
            blank, draft = _blank_deck(chosen), self._draft
            draft = draft if draft and draft.kind == blank.kind else Draft(blank)
            if not (self._photos or draft.cards):
                raise Refusal(409, "stale")
            photos, self._photos = self._photos.values(), {}
            notes = [note for name, data in photos for note in draft.add(name, unpacked(data))]
            if draft.unnamed and not in_any_order:
                draft.name_by_place(unless_shuffled=True)
            self._draft, self._game = draft, chosen.game
            return _view(draft, self._endpoints.language(request), notes)

    def _open_draft(self) -> "Draft":
        if not self._draft:
            raise Refusal(409, "stale")
        return self._draft

    def _name(self, request: Request, body: Json) -> Json:
        place, name = field(body, "card", int), field(body, "name", str)
        with self._lock:
            draft = self._open_draft()
            if not 0 <= place < len(draft.cards):
                raise Refusal(400, "bad-field", field="card")
            if name and name not in draft.names:
                raise Refusal(400, "bad-field", field="name")
            draft.give(draft.cards[place], name or None)
            return _view(draft, self._endpoints.language(request))

    def _name_by_place(self, request: Request, _: Json) -> Json:
        with self._lock:
            (draft := self._open_draft()).name_by_place()
            return _view(draft, self._endpoints.language(request))

    def _save(self, request: Request, body: Json) -> Json:
        language = self._endpoints.language(request)
        with self._lock:
            draft = self._open_draft()
            if (suits := field(body, "suits", str, draft.suits)) not in SUIT_KINDS:
                raise Refusal(400, "bad-field", field="suits")
            if not (deck := draft.deck(suits)).pictures:
                raise Refusal(409, "stale")
            deck = decks.add(deck, typed_name(body) or phrase("own-deck.taught").text(language))
            self._draft = None
        with settings.editing():
            last = choices.remembered() or choices.first(language)
            choices.remember(replace(last, decks={**last.decks, self._game: str(deck.path)}))
        return {"file": str(deck.path), "name": deck.name}

    def routes(self) -> list[Route]:
        return [
            self._endpoints.upload("deck/photo", photo_landing, self._add_photo),
            self._endpoints.route("POST", "deck/shot", self._add_shot),
            self._endpoints.route("POST", "deck/check", self._check),
            self._endpoints.route("POST", "deck/name", self._name),
            self._endpoints.route("POST", "deck/sorted", self._name_by_place),
            self._endpoints.route("POST", "deck/save", self._save),
        ]
