"""What the players read while they play, and what they type."""

import queue
import sys
import threading
import time
from collections.abc import Iterator

from rich.console import Console

from referee import Message, text_file
from referee.match import LINE_BREAK
from referee.words import LONGEST_LINE


class Terminal:
    """The score and what is awaited are printed after every change, so they are always last."""

    def __init__(self, language: str) -> None:
        self.language = language
        # Users' names are never read as markup or emoji codes.
        self._out = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)
        self._status: list[str] = []

    def show(self, text: str, style: str = "") -> None:
        self._out.print(text, style=style)
        self._status = []

    def status(self, lines: list[str]) -> None:
        if lines != self._status:
            for line in lines:
                self._out.print(f"       {line}", style="cyan")
            self._status = lines

    def warn(self, message: Message | str) -> None:
        text = message if isinstance(message, str) else message.text(self.language)
        print(f"kiebitz: {text}", file=sys.stderr, flush=True)


def _typed_lines() -> Iterator[str]:
    """Standard input, in any encoding that a record may have."""
    if sys.stdin is None:
        return
    if sys.stdin.isatty():
        yield from sys.stdin
        return
    # Unbuffered, because Python cannot exit while a thread waits inside a buffered read.
    with open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as pipe:
        rest = b""
        while chunk := pipe.read(65536):
            rest += chunk
            if text_file.encoding_of(rest).startswith(("utf-16", "utf-32")):
                rest += pipe.readall()
                break
            *lines, rest = rest.split(b"\n")
            for line in lines:
                yield from LINE_BREAK.split(text_file.decode(line.removesuffix(b"\r") + b"\n")[:-1])
            rest = rest[: 4 * LONGEST_LINE + 4] if b"\r" not in rest else rest
        yield from LINE_BREAK.split(text_file.decode(rest))


class Keyboard:
    def __init__(self) -> None:
        self._lines: queue.Queue[str | None] = queue.Queue()
        self.is_closed = False
        self.is_terminal = bool(sys.stdin and sys.stdin.isatty())
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        try:
            for line in _typed_lines():
                self._lines.put(line.strip())
        except (OSError, ValueError):
            pass  # Input that cannot be read is closed input.
        finally:
            self._lines.put(None)

    def lines(self, wait: float = 0) -> Iterator[str]:
        """What has been typed so far. If that is nothing, it takes `wait` seconds."""
        if self.is_closed:
            time.sleep(wait)
        while not self.is_closed:
            try:
                line = self._lines.get(timeout=wait) if wait else self._lines.get_nowait()
            except queue.Empty:
                return
            if line is None:
                self.is_closed = True
            else:
                yield line
            wait = 0
