"""The speaking process: python -m kiebitz.audio.speaking.engine LANGUAGE

It speaks each JSON string on standard input, and answers one line for each. pyttsx3 can hang or
crash, and a process of its own keeps that away from the game.
"""

import json
import os
import re
import sys
import threading
from typing import Any

_VOICE_NAMES = {"en": "english", "de": "german", "nl": "dutch"}


def _speaks(voice: Any, language: str) -> bool:
    tags = [
        tag.decode(errors="ignore") if isinstance(tag, bytes) else tag
        for tag in voice.languages or []
    ]
    by_tag = any(re.match(rf"\W*{language}([-_]|$)", tag, re.I) for tag in tags)
    return by_tag or _VOICE_NAMES[language] in str(voice.name).casefold()


def _engine(language: str) -> tuple[Any, bool]:
    import pyttsx3

    engine = pyttsx3.init()
    voices = [voice for voice in engine.getProperty("voices") or [] if _speaks(voice, language)]
    if voices and engine.getProperty("voice") not in [voice.id for voice in voices]:
        engine.setProperty("voice", min(voices, key=lambda voice: len(voice.id)).id)
    engine.setProperty("rate", 165)
    return engine, bool(voices)


def main(language: str) -> None:
    answers = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)  # pyttsx3 prints.
    engine, has_language = _engine(language)
    answers.write("ready\n" if has_language else "foreign\n")
    finished = threading.Event()
    # Its espeak driver returns before the sentence is out, and reports the end by callback.
    returns_early = getattr(engine, "driver_name", "") == "espeak"
    if returns_early:
        engine.connect("finished-utterance", lambda **_: finished.set())
    for line in sys.stdin:
        finished.clear()
        # pyttsx3 2.99 ends a run idle, and an idle engine cuts its next sentence off.
        if proxy := getattr(engine, "proxy", None):
            proxy.setBusy(True)
        engine.say(json.loads(line))
        engine.runAndWait()
        if returns_early:
            finished.wait()
        answers.write("said\n")


if __name__ == "__main__":
    main(sys.argv[1])
