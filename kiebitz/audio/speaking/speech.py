"""Say things aloud, in order, without ever holding up the game."""

import json
import os
import queue
import re
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from math import inf

from kiebitz.i18n.phrases import phrase
from referee import Message

_STARTING_SECONDS, _SENTENCE_SECONDS, _LETTERS_A_SECOND = 15.0, 6.0, 6
_MOST_FAILURES_IN_A_ROW = 3
# On Linux pyttsx3 plays through aplay, and ignores its failure.
_NO_SOUND = re.compile(rb"aplay: .*(not found|error)")


class OwnVoice:
    """When Kiebitz spoke, by time.monotonic, so that it does not take itself for a player."""

    def __init__(self) -> None:
        self._spans: deque[list[float]] = deque(maxlen=50)
        self._lock = threading.Lock()

    @contextmanager
    def sounding(self) -> Iterator[None]:
        span = [time.monotonic(), inf]
        with self._lock:
            self._spans.append(span)
        try:
            yield
        finally:
            span[1] = time.monotonic()

    def sounded(self, start: float, end: float) -> bool:
        with self._lock:
            return any(first <= end and start <= last for first, last in self._spans)


# One for the process: muting and a new game replace the Speech, but not the room.
OWN_VOICE = OwnVoice()


class _VoiceProcess:
    def __init__(self, language: str) -> None:
        self._complaints = tempfile.TemporaryFile("a+b")  # noqa: SIM115
        # -P keeps files in the user's current folder from being imported.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "kiebitz.audio.speaking.engine", language],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._complaints,
            text=True,
            # aplay's complaints are only recognised in English.
            env=os.environ | {"LANGUAGE": "C"},
            start_new_session=True,
        )

    def answer(self, seconds: float) -> str:
        """The next line; nothing if it died, or hung and was stopped."""
        assert self._process.stdout
        watchdog = threading.Timer(seconds, self.kill)
        watchdog.daemon = True
        watchdog.start()
        answer = self._process.stdout.readline().strip()
        watchdog.cancel()
        return str(answer)

    def speak(self, text: str) -> bool:
        assert self._process.stdin
        with OWN_VOICE.sounding():
            try:
                self._process.stdin.write(json.dumps(text) + "\n")
                self._process.stdin.flush()
            except OSError:
                return False
            return bool(self.answer(_SENTENCE_SECONDS + len(text) / _LETTERS_A_SECOND))

    def has_no_device(self) -> bool:
        self._complaints.seek(0)
        complaints = self._complaints.read()
        self._complaints.truncate(0)
        return bool(_NO_SOUND.search(complaints))

    def kill(self) -> None:
        """With the player that it started, which would otherwise talk on."""
        with suppress(OSError):
            if sys.platform == "win32":
                self._process.kill()
            elif self._process.returncode is None:
                os.killpg(self._process.pid, signal.SIGKILL)

    def close(self) -> None:
        self.kill()
        self._complaints.close()
        # Leaving the block closes the pipes and waits.
        with suppress(OSError), self._process:
            pass


class Speech:
    """A sentence on which the engine hangs or crashes is skipped, and the engine starts anew."""

    def __init__(self, language: str, warn: Callable[[Message], None]) -> None:
        self._language, self._warn = language, warn
        self._waiting: queue.Queue[str | None] = queue.Queue()
        self._voice: _VoiceProcess | None = None
        self._lock = threading.Lock()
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

    def _start(self) -> _VoiceProcess | None:
        with self._lock:
            if self._voice:
                self._voice.close()
            if self._is_closed:
                return None
            self._voice = voice = _VoiceProcess(self._language)
        answer = voice.answer(_STARTING_SECONDS)
        if answer == "foreign":
            self._warn_once("warning.no-voice")
        return voice if answer else None

    def _speak_until_closed(self) -> bool:
        """False if speaking had to be given up."""
        failures, voice = 0, self._start()
        while voice and (text := self._waiting.get()) is not None:
            failures = 0 if voice.speak(text) else failures + 1
            if voice.has_no_device() or failures == _MOST_FAILURES_IN_A_ROW:
                return False
            if failures:
                voice = self._start()
        return bool(voice)

    def _speak_all(self) -> None:
        has_worked = False
        # A full disk, or no room for another process.
        with suppress(OSError):
            has_worked = self._speak_until_closed()
        if not has_worked:
            self._warn_once("warning.no-sound")
        if self._voice:
            self._voice.close()

    def close(self, patience: float) -> None:
        """Let what is waiting be said, for `patience` seconds at most."""
        self._waiting.put(None)
        try:
            self._thread.join(patience)
        finally:
            with self._lock:
                self._is_closed = True
                if self._voice:
                    self._voice.kill()
            self._thread.join(1)
