"""The start page's list of the decks that Kiebitz was taught."""

from dataclasses import replace
from pathlib import Path

from starlette.requests import Request
from starlette.routing import Route

from kiebitz.storage import decks, settings
from kiebitz.web.endpoints import Endpoints
from kiebitz.web.lobby import choices
from kiebitz.web.refusals import Refusal, field
from kiebitz.web.wording import Json
from referee import Message

_LONGEST_NAME = 60


def typed_name(body: Json) -> str:
    if len(name := " ".join(field(body, "name", str, "").split())) > _LONGEST_NAME:
        raise Refusal(400, "bad-field", field="name")
    return name


def _stored(body: Json) -> Path:
    """No other file of the computer can be reached this way."""
    if (path := Path(field(body, "file", str))) not in decks.paths():
        raise Refusal(404, "not-found")
    return path


def _list(_: Request, __: Json) -> Json:
    warnings: list[Message] = []
    listed = [
        {"file": str(deck.path), "name": deck.name, "kind": deck.kind, "count": len(deck.pictures)}
        for deck in decks.load(warnings.append)
    ]
    return {"decks": listed, "warnings": warnings}


def _rename(_: Request, body: Json) -> None:
    if not (name := typed_name(body)):
        raise Refusal(400, "bad-field", field="name")
    decks.rename(_stored(body), name)


def _forget(_: Request, body: Json) -> None:
    decks.forget(path := _stored(body))
    with settings.editing():
        if last := choices.remembered():
            others = {game: file for game, file in last.decks.items() if Path(file) != path}
            choices.remember(replace(last, decks=others))


def routes(endpoints: Endpoints) -> list[Route]:
    return [
        endpoints.route("GET", "decks", _list),
        endpoints.route("POST", "decks/rename", _rename),
        endpoints.route("POST", "decks/forget", _forget),
    ]
