"""What the main thread and the server's threads share: the table, the wishes, and the news."""

import json
import queue
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from kiebitz.web.choices import Choices
from kiebitz.web.refusals import Refusal
from kiebitz.web.table import Table
from kiebitz.web.wishes import Wish
from kiebitz.web.wording import Json, worded

if TYPE_CHECKING:
    from kiebitz.web.preview import Preview


class House:
    def __init__(self, language: str) -> None:
        self.language = language
        self.table: Table | None = None
        self.token: str | None = None
        # The addresses for phones, each with its QR code.
        self.invitations: list[Json] = []
        # One for each open page: wakes whatever sends it the state.
        self.listeners: set[Callable[[], None]] = set()
        self.was_visited = self.has_ended = False
        self._wishes: queue.Queue[Wish] = queue.Queue()
        self._is_busy = True
        self._lock, self._telling = threading.Lock(), threading.Lock()
        self._told: dict[tuple[str | None, bool], str] = {}
        self._preview: Preview | None = None

    def changed(self) -> None:
        self._told = {}
        for wake in list(self.listeners):
            wake()

    def show(self, table: Table | None) -> None:
        """A game has begun; or, with None, the start page is due."""
        self.table, self._is_busy = table, False
        if table:
            self.language = table.running.sitting.language
        self.changed()

    def _state(self, language: str, is_at_home: bool) -> Json:
        table = self.table
        screen = "table" if table else "start" if is_at_home and not self._is_busy else "wait"
        return {
            "screen": screen,
            "language": language,
            "path": f"/{self.token}/" if self.token else "/",
            "isAtHome": is_at_home,
            "hasEnded": self.has_ended,
            "invitations": self.invitations,
            "table": table and table.state(),
        }

    def state(self, language: str | None, is_at_home: bool) -> str:
        """As JSON, worked out once for all pages that ask alike."""
        with self._telling:
            # A change meanwhile replaces `_told`, so an outdated state is never kept.
            told, key = self._told, (language, is_at_home)
            if key not in told:
                language = language or self.language
                told[key] = json.dumps(worded(self._state(language, is_at_home), language))
            return told[key]

    def at_table(self) -> Table:
        if table := self.table:
            return table
        raise Refusal(409, "no-game")

    def preview(self, choices: Choices) -> Json:
        from kiebitz.web.preview import Preview

        with self._lock:
            if self.table or self._is_busy:
                raise Refusal(409, "game-running")
            if not (self._preview and self._preview.serves(choices)):
                self._close_preview()
                self._preview = Preview(choices)
            return self._preview.look()

    def _close_preview(self) -> None:
        if self._preview:
            self._preview.close()
            self._preview = None

    def ask(self, wish: Wish) -> None:
        """One wish at a time, so that two taps start one game."""
        with self._lock:
            if self._is_busy or self.has_ended:
                raise Refusal(409, "stale")
            if self.table and wish.word in ("play", "resume", "demo"):
                raise Refusal(409, "game-running")
            self._is_busy = True
            self._close_preview()
            self._wishes.put(wish)

    def next_wish(self, wait: float = 0) -> Wish | None:
        with suppress(queue.Empty):
            return self._wishes.get(bool(wait), wait)
        return None

    def end(self) -> None:
        with self._lock:
            self.has_ended = True
            self._close_preview()
        if wish := self.next_wish():
            wish.answer()
        self.changed()
