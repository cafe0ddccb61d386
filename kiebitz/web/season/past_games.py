"""A past game on the page: its moves, pictures and report, its corrections and unsure moments."""

import hashlib
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime

from starlette.requests import Request
from starlette.responses import FileResponse, Response, StreamingResponse
from starlette.routing import Route

from kiebitz.games.page_parts.base import title
from kiebitz.i18n.phrases import phrase
from kiebitz.session.review import Review
from kiebitz.session.tables import Tables
from kiebitz.storage import journal, locks, season, season_edits
from kiebitz.storage.archive import PastGame
from kiebitz.storage.journal import Journal
from kiebitz.storage.pictures import Album
from kiebitz.storage.questions import Ask
from kiebitz.storage.stamp import Stamp
from kiebitz.storage.unsure import unsure
from kiebitz.web import corrections
from kiebitz.web.endpoints import DOCUMENT, Endpoints, number_in
from kiebitz.web.game_view import GameView
from kiebitz.web.picture import refuse_during_play
from kiebitz.web.refusals import Refusal, field
from kiebitz.web.unsure import chosen, shown, to_confirm
from kiebitz.web.wording import Json
from referee import Match, words
from referee.events import Correction, Lose

# A double tap must find the record as the first tap left it.
_correcting = threading.Lock()


def listed(game: PastGame, language: str) -> Json:
    result = game.result
    return {
        "key": game.key,
        "title": title(result.game),
        "started": result.started[:16],
        "winners": result.winners,
        "isUnsure": not result.is_certain,
        "standings": [(name, texts[language]) for name, texts in result.standings.items()],
    }


def named(key: str) -> PastGame:
    """Pages name a game by its key, so that no request can point at another file."""
    for game in season.games():
        if key in game.keys:
            return game
    raise Refusal(404, "not-found")


def _version(match: Match) -> str:
    return hashlib.sha256(match.record.encode("utf-8", "replace")).hexdigest()[:16]


def _ends_with_correction(match: Match) -> bool:
    for parts in map(words.split, reversed(match.lines)):
        if parts.words:
            step = match.parse(parts)
            if isinstance(step, Lose):
                # It answers the question about a video that ended in mid-round.
                return any(e.notes.get("ask") == Ask.END for e in match.timeline.entries)
            return isinstance(step, Correction) and step.word in ("fix", "insert", "drop", "settle")
    return False


@contextmanager
def _appending(game: PastGame, body: Json, language: str) -> Iterator[Match]:
    """The lines that are played meanwhile are added to the record, all of them or none."""
    with _correcting:
        record, stored = Journal.reopen(game.path)
        with closing(record):
            match, known = stored.match, len(stored.match.lines)
            if field(body, "version", str) != _version(match):
                raise Refusal(409, "stale")
            yield match
            if match.lines[known:] and not stored.stamp:
                # Its date was that of its last change, and must not become today.
                match.play(str(Stamp(game.result.started, language)))
            if match.lines[known:]:
                record.append(match.lines[known:])


class PastGames:
    def __init__(self, endpoints: Endpoints, tables: Tables) -> None:
        self._tables = tables
        self._endpoints, self._language = endpoints, endpoints.language
        # The game opened last. Its many pictures are asked for at once, and replay it only once.
        self._opened: tuple[str, GameView] | None = None

    def _game(self, request: Request) -> PastGame:
        return named(request.path_params["key"])

    def _unmasked(self, request: Request) -> PastGame:
        """Nor while another Kiebitz plays this game."""
        refuse_during_play(self._tables)
        if locks.is_in_use((game := self._game(request)).path):
            raise Refusal(409, "unmasked")
        return game

    def _open(self, game: PastGame) -> GameView:
        view = GameView(journal.load(game.path, forgiving=True).match, Album.beside(game.path))
        self._opened = game.key, view
        return view

    def _chart(self, match: Match, language: str) -> Json:
        from kiebitz.reports import chart

        drawn = chart.score_chart(match, language)
        return {
            "title": chart.title(match.game),
            "frame": (chart.WIDTH, chart.HEIGHT, chart.LEFT, chart.RIGHT),
            "lines": [(player, path) for player, (path, _) in drawn.lines.items()],
            "across": drawn.across,
            "up": drawn.up,
        }

    def _state(self, request: Request, _: Json) -> Json:
        game, language = self._game(request), self._language(request)
        view, album = self._open(game), Album.beside(game.path)
        match = view.match
        names = zip(match.players, game.result.players, strict=False)
        return (
            view.state()
            | listed(game, language)
            | {
                "name": game.key,
                "version": _version(match),
                "rest": 0,
                "renamed": [phrase("name.renamed", old=a, new=b) for a, b in names if a != b],
                "chart": self._chart(match, language),
                "isCorrected": _ends_with_correction(match),
                "doubts": [
                    shown(question, key, view) | {"hasReplay": album.has_replay(question.time)}
                    for key, question in enumerate(unsure(match, game.path))
                ],
                "videos": list(range(len(album.videos()))),
                "bytes": album.size(),
                "hasUnmasked": bool(album.unmasked()),
                "laterReview": listed(later[-1], language)
                if (later := game.later_reviews)
                else None,
            }
        )

    def _picture(self, request: Request, _: Json) -> bytes:
        key, view = self._opened or ("", None)
        if not view or key != request.path_params["key"]:
            view = self._open(self._game(request))
        return view.picture_of(number_in(request, "line"))

    def _replay(self, request: Request, _: Json) -> Response:
        game, key = self._unmasked(request), number_in(request, "doubt")
        for question in unsure(self._open(game).match, game.path)[key : key + 1]:
            if replay := Album.beside(game.path).replay(question.time):
                return Response(replay, media_type="image/webp")
        raise Refusal(404, "not-found")

    def _video(self, request: Request, _: Json) -> Response:
        number = number_in(request, "number")
        for video in Album.beside(self._unmasked(request).path).videos()[number : number + 1]:
            return FileResponse(video, media_type="video/mp4")
        raise Refusal(404, "not-found")

    def _report(self, request: Request, _: Json) -> Response:
        from kiebitz.reports.html_report import html_parts

        game, language = self._game(request), self._language(request)
        match, album = self._open(game).match, Album.beside(game.path)
        parts = html_parts(
            Review(match, unsure(match, game.path), album),
            game.result.started[:16],
            language,
            for_page=True,
        )
        return StreamingResponse(
            (part.encode("utf-8", "replace") for part in parts), headers=DOCUMENT
        )

    def _correct(self, request: Request, body: Json) -> Json | None:
        with _appending(self._game(request), body, self._language(request)) as match:
            view = GameView(match, None)
            correction = corrections.read_correction(body, view)
            if not (changes := corrections.to_confirm(body, [correction], view)):
                match.play(correction, notes={"source": "page"})
            return changes

    def _answer(self, request: Request, body: Json) -> Json | None:
        game = self._game(request)
        with _appending(game, body, self._language(request)) as match:
            question, place = chosen(unsure(match, game.path), body)
            if changes := to_confirm(body, question.answers[place], GameView(match, None)):
                return changes
            for line in question.answers[place].lines:
                match.play(line)
        return None

    def _give_date(self, request: Request, body: Json) -> None:
        try:
            started = datetime.fromisoformat(field(body, "started", str))
        except ValueError:
            raise Refusal(400, "bad-field", field="started") from None
        season.give_date(self._game(request), started.replace(tzinfo=None))

    def _delete(self, request: Request, body: Json) -> Json:
        """The game can be restored, so its videos go only where that is asked for."""
        album = Album.beside((game := self._game(request)).path)
        takes_videos = field(body, "videos", bool, False)
        with locks.alone(game.path):
            season_edits.add(season_edits.Edit(game.keys))
            if takes_videos:
                album.delete(only_unmasked=True)
        return {"keptVideos": len(album.unmasked())}

    def _delete_pictures(self, request: Request, _: Json) -> None:
        with locks.alone(path := self._game(request).path):
            Album.beside(path).delete()

    def _choose_review(self, request: Request, body: Json) -> Json:
        """Answers with the key of the review that counts from now on."""
        if not (game := self._game(request)).later_reviews:
            raise Refusal(409, "stale")
        if not field(body, "replace", bool):
            season.drop_later_reviews(game)
            return {"key": game.key}
        with locks.alone(game.path):
            season.replace_review(game)
        return {"key": game.later_reviews[-1].key}

    def routes(self) -> list[Route]:
        handlers = {
            ("GET", ""): self._state,
            ("GET", "/moves/{line}.jpg"): self._picture,
            ("GET", "/replays/{doubt}.webp"): self._replay,
            ("GET", "/videos/{number}.mp4"): self._video,
            ("GET", "/report.html"): self._report,
            ("POST", "/correct"): self._correct,
            ("POST", "/answer"): self._answer,
            ("POST", "/date"): self._give_date,
            ("POST", "/delete"): self._delete,
            ("POST", "/pictures"): self._delete_pictures,
            ("POST", "/review"): self._choose_review,
        }
        return [
            self._endpoints.route(method, f"games/{{key}}{path}", handle)
            for (method, path), handle in handlers.items()
        ]
