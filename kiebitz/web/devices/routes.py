"""What a page sends as camera and microphone, and fetches as the voice. See docs/devices.md."""

import re
from collections.abc import Callable, Sequence
from dataclasses import asdict
from enum import Enum
from pathlib import Path
from typing import Any

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from kiebitz.audio import page_microphone
from kiebitz.audio.table_sound import SOUNDS, TableSound
from kiebitz.i18n.phrases import section
from kiebitz.session.station import Station
from kiebitz.session.tables import Tables
from kiebitz.web import network
from kiebitz.web.devices.invitation import Invitation
from kiebitz.web.guard import Visitor, turn_down
from kiebitz.web.refusals import Refusal, beginning, body_of
from kiebitz.web.wording import worded
from vision.sources import browser
from vision.sources.feed import Outage

Advice = Callable[[], dict[str, Any] | None]
Handler = Callable[[Request, bytes], dict[str, Any] | None]
# The table page lends its look and its building blocks.
_STATIC = Path(__file__).with_name("static"), Path(__file__).parent.with_name("static")
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_TYPES[".svg"] = "image/svg+xml"


class Role(Enum):
    """A page on the computer itself, a player's page, or the phone that was invited."""

    HOST = "host"
    GUEST = "guest"
    PHONE = "phone"


_SENDERS = Role.HOST, Role.PHONE
_PHONE_CAUSES = {
    "interrupted": Outage.PHONE_INTERRUPTED,
    "no-camera": Outage.PHONE_INTERRUPTED,
    "closed": Outage.PHONE_CLOSED,
    "asking": Outage.PHONE_ASKING,
}


def _number(request: Request, name: str) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", text := request.query_params.get(name, "")):
        raise Refusal(400, "bad-request")
    return int(text)


def _is_set(request: Request, name: str) -> bool:
    return request.query_params.get(name) == "true"


def _page(request: Request, header: str = "x-page") -> str:
    """The name that a tab, or its browser, gave itself. No other site can send such a header."""
    if not re.fullmatch(r"[0-9a-f]{8,64}", name := request.headers.get(header, "")):
        raise Refusal(400, "bad-request")
    return name


def _is_phone(request: Request) -> bool:
    return request.scope["role"] is Role.PHONE


def _station(request: Request) -> Station:
    station: Station = request.scope["station"]
    return station


def _sound_of(request: Request) -> TableSound:
    return SOUNDS[_station(request).number]


def _camera(request: Request) -> browser.BrowserCamera:
    return _station(request).cameras["phone" if _is_phone(request) else "browser"]


def _file(request: Request) -> Response:
    name = request.path_params.get("name", "phone.html" if _is_phone(request) else "")
    for path in (path for folder in _STATIC for path in folder.iterdir()):
        if path.name == name and path.suffix in _TYPES:
            return Response(path.read_bytes(), media_type=_TYPES[path.suffix])
    raise Refusal(404, "not-found")


def _words(request: Request) -> Response:
    return JSONResponse(section("device", Visitor.of(request.scope).language))


def _frame(request: Request, jpeg: bytes) -> dict[str, Any]:
    camera = _camera(request)
    try:
        camera.put(_page(request), None if _is_set(request, "unchanged") else jpeg)
    except browser.BadFrame:
        raise Refusal(422, "bad-frame") from None
    except browser.TooManyFrames:
        raise Refusal(429, "too-fast") from None
    except browser.CameraTaken:
        raise Refusal(409, "other-tab") from None
    # Several tables share one Wi-Fi.
    wants_few = camera.skips_frames or _station(request).is_in_club
    return {"isStill": camera.is_still, "wantsFew": wants_few}


def _away(request: Request, _: bytes) -> None:
    causes = _PHONE_CAUSES if _is_phone(request) else {}
    outage = causes.get(request.query_params.get("cause", ""), Outage.BROWSER_REFUSED)
    is_hidden = _is_set(request, "hidden")
    _camera(request).explain(_page(request), Outage.PHONE_LOCKED if is_hidden else outage)


def _sound(request: Request, samples: bytes) -> None:
    try:
        _sound_of(request).microphone.put(_page(request), samples, _number(request, "rate"))
    except page_microphone.BadSound:
        raise Refusal(422, "bad-request") from None
    except page_microphone.TooMuchSound:
        raise Refusal(429, "too-fast") from None


def _voice(request: Request, _: bytes) -> dict[str, Any]:
    languages = request.query_params.get("languages", "").split(",")
    known, takes_over = _number(request, "known"), _is_set(request, "chosen")
    order = _sound_of(request).voice.ask(_page(request), languages, known, takes_over)
    return {"order": order and asdict(order)}


def _said(request: Request, _: bytes) -> None:
    _sound_of(request).voice.report(
        _page(request), _number(request, "serial"), _is_set(request, "whole")
    )


class Routes:
    def __init__(self, tables: Tables, invitation: Invitation, advice: Advice) -> None:
        self._tables, self._invitation, self._advice = tables, invitation, advice
        # Whether any other device has come through, so that the firewall is not in the way.
        self.is_reached = False

    def _post(
        self, path: str, handle: Handler, roles: Sequence[Role], most_bytes: int = 0
    ) -> Route:
        async def endpoint(request: Request) -> Response:
            _page(request)
            if request.scope["role"] not in roles:
                raise Refusal(403, "not-allowed")
            if _is_phone(request):
                self._invitation.admit(_station(request), request.headers.get("x-device", ""))
            body = await body_of(request, most_bytes)
            return JSONResponse(await run_in_threadpool(handle, request, body) or {})

        return Route(f"/{path}", endpoint, methods=["POST"])

    def _club_table(self, station: Station) -> dict[str, Any] | None:
        """Far from the computer, the phone is aimed by its own picture and starts the next game."""
        if not (station.is_in_club and (runner := self._tables.at(station))):
            return None
        match = runner.table.match
        return {
            "name": station.name,
            "mayAim": match.finished or not match.timeline.entries,
            "isOver": match.finished,
        }

    def _again(self, request: Request, _: bytes) -> None:
        runner = self._tables.at(station := _station(request))
        if not (station.is_in_club and runner and runner.table.match.finished):
            raise Refusal(409, "stale")
        with beginning():
            self._tables.next_game(runner)

    def _may_lend(self, request: Request) -> bool:
        """A lone table's phone is invited on the computer, which stands beside it."""
        runner = self._tables.at(station := _station(request))
        if not (runner and station.is_in_club):
            return False
        is_wanted = runner.options.listen or (runner.options.source or "").casefold() == "phone"
        return is_wanted and self._invitation.may_lend(station, _page(request, "x-device"))

    def _lend(self, request: Request, _: bytes) -> dict[str, Any]:
        if not self._may_lend(request):
            raise Refusal(403, "other-phone")
        addresses = self._invitation.lend(_station(request), _page(request, "x-device"))
        reached = f"https://{request.scope['server'][0]}:"
        return {"address": max(addresses, key=lambda address: address.startswith(reached))}

    def _status(self, request: Request, _: bytes) -> dict[str, Any]:
        station = _station(request)
        camera, phone = _camera(request), station.cameras["phone"]
        advice, language = self._advice(), Visitor.of(request.scope).language
        shown = worded(advice, language) if advice and camera.is_wanted else {}
        return {
            "isWanted": camera.is_wanted and not camera.is_taken(_page(request)),
            "restarts": camera.restarts,
            "isReached": self.is_reached,
            "isPlaying": advice is None,
            "isPaused": bool((runner := self._tables.at(station)) and runner.table.is_paused),
            "advice": shown.get("findings", []),
            "above": shown.get("above"),
            "phone": {
                "isWanted": phone.is_wanted,
                "isSending": phone.is_sending,
                "isAdmitted": bool(station.camera_device or station.lender),
            },
            "table": worded(self._club_table(station), language),
        }

    def _invite(self, request: Request, _: bytes) -> dict[str, Any]:
        addresses = self._invitation.addresses(_station(request), _is_set(request, "anew"))
        return {"invitations": list(map(network.invitation, addresses))}

    def app(self) -> Starlette:
        post, everyone = self._post, tuple(Role)
        routes = [
            Route("/", _file),
            Route("/static/{name}", _file),
            Route("/words", _words),
            post("invite", self._invite, [Role.HOST]),
            post("offer", lambda request, _: {"mayLend": self._may_lend(request)}, [Role.GUEST]),
            post("lend", self._lend, [Role.GUEST]),
            post("again", self._again, [Role.PHONE]),
            post("status", self._status, _SENDERS),
            post("frame", _frame, _SENDERS, browser.MOST_BYTES),
            post("away", _away, _SENDERS),
            post("sound", _sound, _SENDERS, page_microphone.MOST_BYTES),
            post("voice", _voice, everyone),
            post("said", _said, everyone),
            post(
                "silent",
                lambda request, _: _sound_of(request).voice.leave(_page(request)),
                everyone,
            ),
        ]
        handlers = dict.fromkeys((Refusal, HTTPException), turn_down)
        app = Starlette(routes=routes, exception_handlers=handlers)
        app.router.redirect_slashes = False
        return app
