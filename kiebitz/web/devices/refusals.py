"""The devices' requests that are turned down."""

from starlette.datastructures import Headers, QueryParams
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.types import Scope

from kiebitz.i18n.phrases import phrase
from referee.messages import LANGUAGES


def language_of(scope: Scope) -> str:
    asked = QueryParams(scope["query_string"]).get("lang")
    preferred = Headers(scope=scope).get("accept-language", "")[:2]
    return next((language for language in (asked, preferred) if language in LANGUAGES), "en")


class Refusal(Exception):
    """`code` is for programs, `message` for the players."""

    def __init__(self, status: int, code: str) -> None:
        super().__init__(code)
        self.status, self.code = status, code
        self.message = phrase(f"device-refusal.{code}")

    def response(self, scope: Scope) -> Response:
        text = self.message.text(language_of(scope))
        if Headers(scope=scope).get("accept", "").startswith("text/html"):
            return PlainTextResponse(text, self.status)
        return JSONResponse({"error": self.code, "message": text}, self.status)


async def body_of(request: Request, most_bytes: int) -> bytes:
    """Refused as soon as it is known to be too long."""
    if int(request.headers.get("content-length", "0")) > most_bytes:
        raise Refusal(413, "too-large")
    data = bytearray()
    try:
        async for chunk in request.stream():
            data += chunk
            if len(data) > most_bytes:
                raise Refusal(413, "too-large")
    except ClientDisconnect:
        raise Refusal(400, "bad-request") from None
    return bytes(data)
