"""The computer's own voice: pyttsx3, in a process that is started anew when it fails."""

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
from collections.abc import Callable
from contextlib import suppress

from kiebitz.audio.speaking.own_voice import OWN_VOICE

_STARTING_SECONDS, _SENTENCE_SECONDS, _LETTERS_A_SECOND = 15.0, 6.0, 6
_MOST_FAILURES_IN_A_ROW = 3
# On Linux pyttsx3 plays through aplay, and ignores its failure.
_NO_SOUND = re.compile(rb"aplay: .*(not found|error)")


class _Process:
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
        self.is_ready = False
        self._answers: queue.SimpleQueue[str] = queue.SimpleQueue()
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self) -> None:
        assert self._process.stdout
        with self._process.stdout as lines:
            for line in lines:
                self._answers.put(line.strip())
        self._answers.put("")

    def answer(self, seconds: float, is_cut_off: Callable[[], bool]) -> str | None:
        """The next line; nothing if it died or hangs, and None if the wait was cut off."""
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            with suppress(queue.Empty):
                return self._answers.get(timeout=0.05)
            if is_cut_off():
                return None
        return ""

    def send(self, text: str, speed: float) -> None:
        assert self._process.stdin
        with suppress(OSError):  # It has died, as its answer will show.
            self._process.stdin.write(json.dumps([text, speed]) + "\n")
            self._process.stdin.flush()

    def has_no_device(self) -> bool:
        self._complaints.seek(0)
        complaints = self._complaints.read()
        self._complaints.truncate(0)
        return bool(_NO_SOUND.search(complaints))

    def close(self) -> None:
        """Kills it with the player that it started, which would otherwise talk on."""
        assert self._process.stdin
        with suppress(OSError):
            if sys.platform == "win32":
                self._process.kill()
            else:
                os.killpg(self._process.pid, signal.SIGKILL)
        with suppress(OSError):
            self._process.stdin.close()
        self._process.wait()
        self._complaints.close()


class SystemVoice:
    """A sentence on which the engine hangs or crashes is skipped. For one thread."""

    def __init__(self, language: str, is_closed: Callable[[], bool]) -> None:
        self._language, self._is_closed = language, is_closed
        self._process: _Process | None = None
        self._failures = 0
        self.is_foreign = False
        self._restart()

    @property
    def is_given_up(self) -> bool:
        return self._process is None

    def _restart(self) -> None:
        self.close()
        if self._failures < _MOST_FAILURES_IN_A_ROW and not self._is_closed():
            with suppress(OSError):  # A full disk, or no room for another process.
                self._process = _Process(self._language)

    def get_ready(self) -> bool:
        """Wait for the engine to start. False if speaking has been given up."""
        if self._process and not self._process.is_ready:
            greeting = self._process.answer(_STARTING_SECONDS, self._is_closed)
            self._process.is_ready, self.is_foreign = True, greeting == "foreign"
            if not greeting:
                self.close()
        return not self.is_given_up

    def speak(self, text: str, speed: float, is_cut_off: Callable[[], bool]) -> None:
        assert self._process
        with OWN_VOICE.sounding(text):
            self._process.send(text, speed)
            patience = _SENTENCE_SECONDS + len(text) / _LETTERS_A_SECOND
            answer = self._process.answer(patience, is_cut_off)
        self._failures = self._failures + 1 if answer == "" else 0
        if self._process.has_no_device():
            self.close()
        elif not answer:
            self._restart()

    def close(self) -> None:
        process, self._process = self._process, None
        if process:
            process.close()
