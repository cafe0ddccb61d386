"""Typing at a terminal: with editing and history, and with rulings printed above the line."""

import _thread
import atexit
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, suppress

from prompt_toolkit import PromptSession
from prompt_toolkit.patch_stdout import patch_stdout

_PATIENCE_SECONDS = 2.0


class LineEditor:
    """Make it on the main thread, and read `lines` on another."""

    def __init__(self) -> None:
        # Asking the terminal where its cursor is costs seconds where it does not answer.
        os.environ["PROMPT_TOOLKIT_NO_CPR"] = "1"
        self._session: PromptSession[str] = PromptSession("> ")
        self._is_closing, self._has_ended = False, threading.Event()
        self._printing = ExitStack()
        is_stderr_elsewhere, stderr = not sys.stderr.isatty(), sys.stderr
        self._printing.enter_context(patch_stdout(raw=True))
        if is_stderr_elsewhere:
            sys.stderr = stderr
        atexit.register(self.close)

    def lines(self) -> Iterator[str]:
        try:
            while not self._is_closing:
                try:
                    # Text that is pasted arrives as one.
                    yield from self._session.prompt(handle_sigint=False).split("\n")
                except KeyboardInterrupt:
                    _thread.interrupt_main()
                except EOFError:
                    return
        finally:
            self._has_ended.set()

    def close(self) -> None:
        """Give the terminal back as it was."""
        self._is_closing, app = True, self._session.app

        def stop() -> None:
            if app.is_running and not app.is_done:
                app.erase_when_done = True
                app.exit(exception=EOFError)

        # A prompt that is only just starting misses the first request.
        for _ in range(20):
            with suppress(RuntimeError):
                if loop := app.loop:
                    loop.call_soon_threadsafe(stop)
            if self._has_ended.wait(_PATIENCE_SECONDS / 20):
                break
        self._printing.close()
