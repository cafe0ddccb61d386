"""Say things aloud, without ever holding up the game or falling behind it."""

import threading
import time
from collections.abc import Callable
from contextlib import closing

from kiebitz.audio.speaking import pace
from kiebitz.audio.speaking.backlog import Backlog, Utterance
from kiebitz.audio.speaking.own_voice import OWN_VOICE
from kiebitz.audio.speaking.page_voice import PAGE_VOICE
from kiebitz.audio.speaking.system_voice import SystemVoice
from kiebitz.i18n.phrases import phrase
from referee import Message

__all__ = ["OWN_VOICE", "Speech"]

# Cutting the engine off means starting it anew, so a remark this near its end is finished.
_NEARLY_SAID_SECONDS = 1.0


class Speech:
    """Speaks through the page that is the voice, and else through the computer's own."""

    def __init__(self, language: str, warn: Callable[[Message], None]) -> None:
        self._language, self._warn = language, warn
        self._backlog, self._closed = Backlog(), threading.Event()
        self._has_warned = False
        self._thread = threading.Thread(target=self._speak_all, daemon=True)
        self._thread.start()

    def say(self, text: str, keep: bool = True, topic: str = "") -> None:
        """What is not to be kept gives way to anything newer; so does a text of the same topic."""
        self._backlog.add(Utterance(text, keep, topic))

    def _warn_once(self, key: str) -> None:
        if not (self._has_warned or self._closed.is_set()):
            self._has_warned = True
            self._warn(phrase(key))

    def _cut_off_test(self, utterance: Utterance) -> Callable[[], bool]:
        until = time.monotonic() + pace.seconds_to_say(utterance.text) - _NEARLY_SAID_SECONDS

        def is_cut_off() -> bool:
            gives_way = not utterance.keep and self._backlog.has_ruling and time.monotonic() < until
            return gives_way or self._closed.is_set()

        return is_cut_off

    def _speak(self, utterance: Utterance, speed: float, system: SystemVoice) -> None:
        if PAGE_VOICE.speak(utterance.text, self._language, speed, self._cut_off_test(utterance)):
            return
        if system.get_ready():
            if system.is_foreign:
                self._warn_once("warning.no-voice")
            # The engine can take seconds to start.
            if utterance.keep or not self._backlog.has_ruling:
                system.speak(utterance.text, speed, self._cut_off_test(utterance))
        if system.is_given_up:
            self._warn_once("warning.no-sound")

    def _speak_all(self) -> None:
        with closing(SystemVoice(self._language, self._closed.is_set)) as system:
            while (due := self._backlog.take()) and not self._closed.is_set():
                self._speak(*due, system)

    def close(self, patience: float) -> None:
        """Let what is waiting be said, for `patience` seconds at most."""
        self._backlog.end()
        try:
            self._thread.join(patience)
        finally:
            self._closed.set()
            self._thread.join(2)
