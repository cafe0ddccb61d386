"""What a page asks of the main thread, which alone starts and ends games."""

from concurrent.futures import Future
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from kiebitz.web.choices import Choices


@dataclass(frozen=True)
class Wish:
    word: Literal["play", "resume", "demo", "again", "leave", "quit"]
    choices: "Choices | None" = None
    record: Path | None = None
    # None once it is granted; otherwise the reason why not.
    outcome: Future[Exception | None] = field(default_factory=Future)

    def answer(self, error: Exception | None = None) -> None:
        if not self.outcome.done():
            self.outcome.set_result(error)
