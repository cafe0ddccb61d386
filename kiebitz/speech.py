"""Say things aloud, in order, without ever holding up the game."""

import json
import queue
import re
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable

from kiebitz.phrases import phrase
from referee import Message

_STARTING_SECONDS = 15.0
_MOST_FAILURES = 3
# On Linux pyttsx3 plays through aplay, and ignores its failure.
_NO_SOUND = re.compile(rb"aplay: .*(not found|error)")


class Speech:
    def __init__(self, language: str, warn: Callable[[Message], None]) -> None:
        self._language, self._warn = language, warn
        self._waiting: queue.Queue[str | None] = queue.Queue()
        self._process: subprocess.Popen[str] | None = None
        self._complaints = tempfile.TemporaryFile("a+b")  # noqa: SIM115
        self._has_warned = self._is_closed = False
        self._thread = threading.Thread(target=self._speak_all, daemon=True)
        self._thread.start()

    def say(self, text: str) -> None:
        if self._thread.is_alive():
            self._waiting.put(text)

    def _warn_once(self, key: str) -> None:
        if not (self._has_warned or self._is_closed):
            self._has_warned = True
            self._warn(phrase(key))

    def _answer(self, seconds: float) -> str:
        """The voice's next line; nothing if it died, or hung and was stopped."""
        assert self._process and self._process.stdout
        watchdog = threading.Timer(seconds, self._process.kill)
        watchdog.daemon = True
        watchdog.start()
        answer = self._process.stdout.readline().strip()
        watchdog.cancel()
        return str(answer)

    def _start(self) -> bool:
        # -P keeps files in the user's current folder from being imported.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "kiebitz.voice", self._language],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._complaints,
            text=True,
        )
        answer = self._answer(_STARTING_SECONDS)
        if answer == "foreign":
            self._warn_once("warning.no-voice")
        return bool(answer)

    def _speak(self, text: str) -> bool:
        assert self._process and self._process.stdin
        try:
            self._process.stdin.write(json.dumps(text) + "\n")
            self._process.stdin.flush()
        except OSError:
            return False
        return bool(self._answer(6 + len(text) / 6))

    def _speak_all(self) -> None:
        failures, works = 0, self._start()
        while works and (text := self._waiting.get()) is not None:
            if not self._speak(text):
                failures += 1
                works = failures < _MOST_FAILURES and not self._is_closed and self._start()
            self._complaints.seek(0)
            works = works and not _NO_SOUND.search(self._complaints.read())
            self._complaints.truncate(0)
        if not works:
            self._warn_once("warning.no-sound")

    def close(self, patience: float) -> None:
        """Let what is waiting be said, for `patience` seconds at most."""
        self._waiting.put(None)
        try:
            self._thread.join(patience)
        finally:
            self._is_closed = True
            if self._process:
                self._process.kill()
                self._process.wait()
