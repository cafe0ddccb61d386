"""The server's routes. They serve Kiebitz's own pages, and are listed in docs/page.md."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route, WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from kiebitz.cli.setups import NoPicture
from kiebitz.web import choices, lobby
from kiebitz.web.guard import asked_language, is_at_home, refused
from kiebitz.web.house import House
from kiebitz.web.refusals import Refusal, body_of, field
from kiebitz.web.table import Table
from kiebitz.web.wishes import Wish
from kiebitz.web.wording import Json, vocabulary, worded

_STATIC = Path(__file__).with_name("static")
# Windows takes these from its registry, where they are often wrong.
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_TYPES[".svg"] = "image/svg+xml"
# A page that hears nothing for longer knows that its connection is dead.
_HEARTBEAT_SECONDS = 4.0
_AT_TABLE: dict[str, Callable[[Table, Json], None]] = {
    "call": Table.call,
    "answer": Table.answer,
    "foul": Table.settle_foul,
    "seat": Table.move_seat,
    "pause": Table.pause,
    "mute": Table.mute,
    "repeat": Table.repeat,
}
Handler = Callable[[Request, Json], Any]


def _file(request: Request) -> Response:
    if request.scope.get("lacks_slash"):
        return RedirectResponse(request.scope["raw_path"].decode() + "/")
    name = request.path_params.get("name", "index.html")
    for path in _STATIC.iterdir():
        if path.name == name and path.suffix in _TYPES:
            return Response(path.read_bytes(), media_type=_TYPES[path.suffix])
    raise Refusal(404, "not-found")


async def _turn_down(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        error = Refusal(error.status_code, "not-found")
    assert isinstance(error, Refusal)
    return refused(error, request.scope)


class Routes:
    def __init__(self, house: House, share: Callable[[], None]) -> None:
        self._house, self._share = house, share

    def _language(self, request: Request) -> str:
        return asked_language(request.scope) or self._house.language

    def _endpoint(
        self, handle: Handler, home_only: bool
    ) -> Callable[[Request], Awaitable[Response]]:
        def answer(request: Request, body: Json) -> Response:
            result = handle(request, body)
            if isinstance(result, bytes):
                return Response(result, media_type="image/jpeg")
            result = worded({} if result is None else result, self._language(request))
            text = result if isinstance(result, str) else json.dumps(result)
            return Response(text, media_type="application/json")

        async def endpoint(request: Request) -> Response:
            if home_only and not is_at_home(request.scope):
                raise Refusal(403, "home-only")
            body = await body_of(request) if request.method == "POST" else {}
            # Handlers wait for the game's lock, which must not hold up the other pages.
            return await run_in_threadpool(answer, request, body)

        return endpoint

    def _route(self, method: str, path: str, handle: Handler, home_only: bool = False) -> Route:
        return Route(f"/api/{path}", self._endpoint(handle, home_only), methods=[method])

    def _at_table(self, act: Callable[[Table, Json], None]) -> Handler:
        return lambda _, body: act(self._house.at_table(), body)

    def _state(self, request: Request, _: Json) -> str:
        return self._house.state(asked_language(request.scope), is_at_home(request.scope))

    def _picture(self, request: Request, _: Json) -> bytes:
        line = request.path_params["line"]
        if not (line.isascii() and line.isdecimal() and len(line) < 10):
            raise Refusal(404, "not-found")
        return self._house.at_table().picture_of(int(line))

    def _await(self, wish: Wish) -> None:
        error = wish.outcome.result()
        # The cause can name the camera's address, which no page is told.
        if isinstance(error, NoPicture):
            raise Refusal(422, "no-camera")
        if error:
            raise Refusal(422, "not-begun", cause=str(error))

    def _begin(self, word: Literal["play", "resume", "demo"]) -> Handler:
        def begin(_: Request, body: Json) -> None:
            chosen = choices.read_choices(body)
            record = lobby.record_named(field(body, "key", str)) if word == "resume" else None
            self._house.ask(wish := Wish(word, chosen, record))
            self._await(wish)
            if word == "play":
                choices.remember(chosen)

        return begin

    def _again(self, request: Request, body: Json) -> None:
        table = self._house.at_table()
        with table.as_seen(body):
            if not table.can_repeat_game:
                raise Refusal(409, "no-game")
            if not (table.running.sitting.match.finished or is_at_home(request.scope)):
                raise Refusal(403, "home-only")
            self._house.ask(wish := Wish("again"))
        self._await(wish)

    def _end(self, word: Literal["leave", "quit"]) -> Handler:
        def end(_: Request, __: Json) -> None:
            self._house.ask(wish := Wish(word))
            self._await(wish)

        return end

    async def _tell(self, socket: WebSocket, news: asyncio.Event) -> None:
        """Always the whole state, so that a page that missed any number of them has caught up."""
        asking = asked_language(socket.scope), is_at_home(socket.scope)
        with suppress(WebSocketDisconnect, RuntimeError):
            while True:
                news.clear()
                is_last = self._house.has_ended
                await socket.send_text(await run_in_threadpool(self._house.state, *asking))
                if is_last:
                    return await socket.close()
                while not news.is_set():
                    try:
                        await asyncio.wait_for(news.wait(), _HEARTBEAT_SECONDS)
                    except TimeoutError:
                        await socket.send_text("")

    async def _live(self, socket: WebSocket) -> None:
        news, loop = asyncio.Event(), asyncio.get_running_loop()

        def wake() -> None:
            with suppress(RuntimeError):  # The server has stopped.
                loop.call_soon_threadsafe(news.set)

        await socket.accept()
        self._house.listeners.add(wake)
        self._house.was_visited = True
        telling = asyncio.create_task(self._tell(socket, news))
        try:
            while (await socket.receive())["type"] != "websocket.disconnect":
                pass
        finally:
            self._house.listeners.discard(wake)
            telling.cancel()

    def app(self) -> Starlette:
        house, route = self._house, self._route
        at_home: dict[str, Handler] = {
            "play": self._begin("play"),
            "resume": self._begin("resume"),
            "demo": self._begin("demo"),
            "leave": self._end("leave"),
            "quit": self._end("quit"),
            "preview": lambda _, body: house.preview(choices.read_choices(body)),
            "share": lambda _, __: self._share(),
        }
        routes = [
            Route("/", _file),
            Route("/static/{name}", _file),
            WebSocketRoute("/api/live", self._live),
            route("GET", "state", self._state),
            route("GET", "words", lambda request, _: vocabulary(self._language(request))),
            route("GET", "picture", lambda _, __: house.at_table().picture.look()),
            route("GET", "moves", lambda _, __: house.at_table().moves()),
            route("GET", "moves/{line}.jpg", self._picture),
            route("GET", "start", lambda _, __: lobby.start_page(house.language), home_only=True),
            route("POST", "again", self._again),
            *(route("POST", path, self._at_table(act)) for path, act in _AT_TABLE.items()),
            *(route("POST", path, handle, home_only=True) for path, handle in at_home.items()),
        ]
        handlers = dict.fromkeys((Refusal, HTTPException), _turn_down)
        app = Starlette(routes=routes, exception_handlers=handlers)
        app.router.redirect_slashes = False
        return app
