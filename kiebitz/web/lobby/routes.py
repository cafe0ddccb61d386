"""The routes of the start page, and the way into a game."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from kiebitz.session.setups import Options
from kiebitz.session.tables import Tables
from kiebitz.web import teaching
from kiebitz.web.endpoints import Endpoints, Handler
from kiebitz.web.lobby import choices, page, stored_decks
from kiebitz.web.lobby.enrolment import DeckEnrolment
from kiebitz.web.lobby.previewer import Previewer
from kiebitz.web.refusals import Refusal, beginning, field
from kiebitz.web.season import past_games
from kiebitz.web.wording import Json


class LobbyRoutes:
    """`reconnect` lets in the phones of a table that was resumed."""

    def __init__(
        self,
        endpoints: Endpoints,
        tables: Tables,
        previewer: Previewer,
        reconnect: Callable[[], None],
    ) -> None:
        self._reconnect = reconnect
        self._endpoints, self._tables, self._previewer = endpoints, tables, previewer

    def _start(self, request: Request, _: Json) -> Json:
        left_open = sum(table.is_in_club for table in self._tables.left_open)
        return page.start_page(self._endpoints.language(request)) | {"leftOpen": left_open}

    def _play(self, _: Request, body: Json) -> None:
        chosen = choices.read_choices(body)
        placement = self._previewer.placement(chosen)
        with beginning(), self._previewer.giving_way():
            match, deck = chosen.new_match()
            options = replace(chosen.options, source=chosen.source, deck=deck, placement=placement)
            self._tables.play(match, None, options)
        choices.remember(chosen)

    def _resume(self, _: Request, body: Json) -> None:
        chosen, game = choices.read_choices(body), past_games.named(field(body, "key", str))
        with beginning(), self._previewer.giving_way():
            self._tables.resume(game.path, chosen.options, known_stream=chosen.source)
        # With no network the game goes on at the computer.
        with suppress(Refusal):
            self._reconnect()

    def _demo(self, _: Request, body: Json) -> None:
        chosen = choices.read_choices(body)
        options = Options(language=chosen.language, mute=not chosen.speak, is_from_page=True)
        with beginning(), self._previewer.giving_way():
            self._tables.demo(chosen.game, options)

    def _print(self, request: Request, _: Json) -> Response:
        return teaching.printed_deck(request, self._endpoints.language(request))

    def routes(self) -> list[Route]:
        route = self._endpoints.route
        posts: dict[str, Handler] = {
            "play": self._play,
            "resume": self._resume,
            "demo": self._demo,
            "quit": lambda _, __: self._tables.end(),
            "preview": lambda _, body: self._previewer.look(choices.read_choices(body)),
            "preview/seat": lambda _, body: self._previewer.move_seat(body),
            "preview/area": lambda _, body: self._previewer.set_area(body),
            "listening": lambda _, __: page.fetch_speech_model(),
        }
        return [
            route("GET", "start", self._start),
            route("GET", "start/lesson", teaching.lesson_before_the_game),
            route("GET", "deck.pdf", self._print),
            route("GET", "camera", lambda _, __: {"cameras": list(choices.cameras().items())}),
            route("GET", "listening", lambda _, __: page.listening_status()),
            *(route("POST", path, handle) for path, handle in posts.items()),
            *DeckEnrolment(self._endpoints, self._previewer).routes(),
            *stored_decks.routes(self._endpoints),
        ]
