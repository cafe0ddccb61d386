"""The speaking process: python -m kiebitz.audio.speaking.engine LANGUAGE

It speaks each line of JSON on standard input, a text with its speed, and answers one line for
each. pyttsx3 can hang or crash, and a process of its own keeps that away from the game.
"""

import json
import os
import queue
import signal
import sys
import threading
from typing import TextIO

from kiebitz.audio.speaking import pace, voices


def _read_until_orphaned(orders: TextIO, lines: queue.SimpleQueue[str]) -> None:
    """However Kiebitz ends, its pipe closes. This process then goes too, even in mid-sentence."""
    for line in orders:
        lines.put(line)
    if sys.platform != "win32" and os.getpgrp() == os.getpid():
        os.killpg(0, signal.SIGKILL)
    os._exit(0)


def _set_espeak_rate(words_a_minute: int) -> None:
    """pyttsx3 queues a new rate, and then cancels whatever espeak has not yet done."""
    from pyttsx3.drivers import _espeak

    _espeak.SetParameter(_espeak.RATE, words_a_minute, 0)
    _espeak.Synchronize()


def main(language: str) -> None:
    orders, answers = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w", buffering=1)
    # On Windows, loading a library hangs while a thread waits on standard input. pyttsx3 prints.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    lines: queue.SimpleQueue[str] = queue.SimpleQueue()
    threading.Thread(target=_read_until_orphaned, args=(orders, lines), daemon=True).start()

    import pyttsx3

    engine = pyttsx3.init()
    answers.write("ready\n" if voices.choose(engine, language) else "foreign\n")
    finished = threading.Event()
    # Its espeak driver returns before the sentence is out, and reports the end by callback.
    is_espeak = getattr(engine, "driver_name", "") == "espeak"
    if is_espeak:
        engine.connect("finished-utterance", lambda **_: finished.set())
    while True:
        text, speed = json.loads(lines.get())
        finished.clear()
        # pyttsx3 2.99 ends a run idle, and an idle engine cuts its next sentence off.
        if proxy := getattr(engine, "proxy", None):
            proxy.setBusy(True)
        rate = round(pace.WORDS_A_MINUTE * speed)
        if is_espeak:
            _set_espeak_rate(rate)
        else:
            engine.setProperty("rate", rate)
        engine.say(text)
        engine.runAndWait()
        if is_espeak:
            finished.wait()
        answers.write("said\n")


if __name__ == "__main__":
    main(sys.argv[1])
