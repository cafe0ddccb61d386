"""Input that cannot be used. An illegal move is no error: it is a Foul."""

from collections.abc import Iterable
from difflib import get_close_matches

from referee.messages import Message, say


class InputError(ValueError):
    """Bad input, with a message of one line that names the cause. `str` gives English."""

    def __init__(self, message: Message | str) -> None:
        super().__init__(message)
        self.message = say("error.plain", text=message) if isinstance(message, str) else message

    def text(self, language: str = "en") -> str:
        return self.message.text(language)

    def __str__(self) -> str:
        return self.text()


class NotationError(InputError):
    """A line that cannot be parsed."""

    def __init__(self, line: int, cause: Message | str) -> None:
        # `reason` is the cause without its line, in any language.
        self.line, self.reason = line, InputError(cause).message
        super().__init__(say("error.on-line", line=line, cause=self.reason))

    @property
    def cause(self) -> str:
        return self.reason.text()


def shown(text: str) -> str:
    """Quote users' text for a message: short, on one line, and with no terminal codes."""
    return repr(text if len(text) <= 60 else text[:57] + "...")


def unknown(kind: str, word: str, valid: Iterable[str]) -> InputError:
    by_folded = {choice.casefold(): choice for choice in valid}
    nearest = get_close_matches(word[:60].casefold(), by_folded, n=1, cutoff=0.5)
    if nearest:
        return InputError(f"unknown {kind} {shown(word)}; did you mean {by_folded[nearest[0]]!r}?")
    choices = f"; choose from {', '.join(by_folded.values())}" if len(by_folded) < 25 else ""
    return InputError(f"unknown {kind} {shown(word)}{choices}")


class TooFewCards(InputError):
    """The deck is too small for these players."""

    def __init__(self, players: int, needed: int, held: int) -> None:
        super().__init__(f"too few cards: {players} players need {needed}, and the deck has {held}")
