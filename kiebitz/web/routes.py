"""The server's routes. They serve Kiebitz's own pages, and are listed in docs/page.md."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import BaseRoute, Route, WebSocketRoute

from kiebitz.web import live
from kiebitz.web.club.routes import ClubRoutes
from kiebitz.web.endpoints import Endpoints
from kiebitz.web.guard import Visitor, is_at_home, turn_down
from kiebitz.web.hub import Hub
from kiebitz.web.lobby.previewer import Previewer
from kiebitz.web.lobby.routes import LobbyRoutes
from kiebitz.web.refusals import Refusal
from kiebitz.web.review.job import ReviewJob
from kiebitz.web.review.routes import ReviewRoutes
from kiebitz.web.season import past_games
from kiebitz.web.season.routes import SeasonRoutes
from kiebitz.web.table.routes import TableRoutes
from kiebitz.web.wording import vocabulary

_STATIC = Path(__file__).with_name("static")
# Windows takes these from its registry, where they are often wrong.
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_TYPES[".svg"] = "image/svg+xml"


def _file(request: Request) -> Response:
    if request.scope.get("lacks_slash"):
        return RedirectResponse(request.scope["raw_path"].decode() + "/")
    return _static(request.path_params.get("name", "index.html"))


def _overview(request: Request) -> Response:
    if not is_at_home(request.scope):
        raise Refusal(403, "home-only")
    return _static("club.html")


def _static(name: str) -> Response:
    for path in _STATIC.iterdir():
        if path.name == name and path.suffix in _TYPES:
            return Response(path.read_bytes(), media_type=_TYPES[path.suffix])
    raise Refusal(404, "not-found")


def app(
    hub: Hub,
    previewer: Previewer,
    review: ReviewJob,
    share: Callable[[], None],
    reconnect: Callable[[], None],
) -> Starlette:
    endpoints = Endpoints(lambda request: hub.language_for(Visitor.of(request.scope)))
    for_all = partial(endpoints.route, phones=True)
    routes: list[BaseRoute] = [
        Route("/", _file),
        Route("/club", _overview),
        Route("/static/{name}", _file),
        WebSocketRoute("/api/live", partial(live.follow, hub)),
        for_all("GET", "state", lambda request, _: hub.state(Visitor.of(request.scope))),
        for_all("GET", "words", lambda request, _: vocabulary(endpoints.language(request))),
        endpoints.route("POST", "share", lambda _, __: share()),
        *TableRoutes(endpoints, hub).routes(),
        *ClubRoutes(endpoints, hub, previewer, share, reconnect).routes(),
        *LobbyRoutes(endpoints, hub.tables, previewer, reconnect).routes(),
        *ReviewRoutes(endpoints, review, hub.tables).routes(),
        *SeasonRoutes(endpoints).routes(),
        *past_games.PastGames(endpoints, hub.tables).routes(),
    ]
    handlers = dict.fromkeys((Refusal, HTTPException), turn_down)
    served = Starlette(routes=routes, exception_handlers=handlers)
    served.router.redirect_slashes = False
    return served
