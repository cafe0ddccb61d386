"""The door of the server: Host, Origin, token and size are checked before any route runs."""

import json
import secrets
from collections.abc import Callable

from starlette.datastructures import Headers, MutableHeaders, QueryParams
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kiebitz.web.network import LOOPBACK
from kiebitz.web.refusals import MOST_BYTES, Refusal
from referee.messages import LANGUAGES

_HEADERS = {
    "content-security-policy": (
        "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'; connect-src 'self' ws://{host}"
    ),
    "cache-control": "no-store",
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
}


def is_at_home(scope: Scope) -> bool:
    """Whether the request comes from the computer that runs Kiebitz, and not from a phone."""
    return bool(scope["server"][0] == LOOPBACK)


def asked_language(scope: Scope) -> str | None:
    language = QueryParams(scope["query_string"]).get("lang")
    return language if language in LANGUAGES else None


def refused(refusal: Refusal, scope: Scope) -> Response:
    headers = Headers(scope=scope)
    preferred = headers.get("accept-language", "")[:2]
    language = asked_language(scope) or (preferred if preferred in LANGUAGES else "en")
    text = refusal.message.text(language)
    if headers.get("accept", "").startswith("text/html"):
        return Response(text, refusal.status, media_type="text/plain")
    answer = json.dumps({"error": refusal.code, "message": text})
    return Response(answer, refusal.status, media_type="application/json")


class Guard:
    """While there is a token, it is the first part of every path."""

    def __init__(self, app: ASGIApp, token: Callable[[], str | None]) -> None:
        self._app, self._token = app, token

    def _admit(self, scope: Scope, headers: Headers) -> Scope:
        address, port = scope["server"]
        names = (address, "localhost") if is_at_home(scope) else (address,)
        host = headers.get("host", "")
        if host not in [f"{name}:{port}" for name in names]:
            raise Refusal(403, "wrong-host")
        if headers.get("origin", f"http://{host}") != f"http://{host}":
            raise Refusal(403, "wrong-origin")
        if (token := self._token()) or not is_at_home(scope):
            given, _, rest = scope["path"][1:].partition("/")
            if not (token and secrets.compare_digest(given.encode(), token.encode())):
                raise Refusal(403, "no-token")
            scope = {**scope, "path": f"/{rest}", "lacks_slash": scope["path"] == f"/{token}"}
        if int(headers.get("content-length", "0")) > MOST_BYTES:
            raise Refusal(413, "too-large")
        return scope

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        try:
            scope = self._admit(scope, headers)
        except Refusal as refusal:
            if scope["type"] == "websocket":
                await send({"type": "websocket.close"})
            else:
                await refused(refusal, scope)(scope, receive, send)
            return

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name, value in _HEADERS.items():
                    MutableHeaders(scope=message)[name] = value.format(host=headers["host"])
            await send(message)

        await self._app(scope, receive, send_guarded)
