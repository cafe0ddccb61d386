"""Questions to the players. Each has a fallback, because play goes on when nobody answers."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import TypeVar

from kiebitz.phrases import NO, YES
from kiebitz.sitting import Sitting
from referee import InputError, Message, parse_card
from referee.players import find_player

Answer = TypeVar("Answer")
Reader = Callable[[str], Answer]


def yes_or_no(text: str) -> bool:
    if text.casefold() not in YES + NO:
        raise InputError("neither yes nor no")
    return text.casefold() in YES


def one_of(players: Collection[str]) -> Reader[str]:
    return lambda text: find_player(text.strip('"'), players)


a_card: Reader[str] = parse_card


@dataclass(frozen=True)
class _Open:
    message: Message
    take: Callable[[str], bool]
    fall_back: Callable[[], object]
    until: float


class Questions:
    """One question is open at a time."""

    def __init__(self, sitting: Sitting) -> None:
        self._sitting = sitting
        self._open: _Open | None = None

    @property
    def open(self) -> Message | None:
        return self._open and self._open.message

    def is_about(self, key: str) -> bool:
        return bool(self.open and self.open.key == key)

    def ask(
        self,
        message: Message,
        read: Reader[Answer],
        then: Callable[[Answer | None], object],
        time: float,
        patience: float,
    ) -> None:
        """`then` gets the answer, or None when there was none in time."""

        def take(text: str) -> bool:
            try:
                answer = read(text)
            except InputError:
                return False
            self._open = None
            then(answer)
            return True

        self.settle()
        self._open = _Open(message, take, lambda: then(None), time + patience)
        self._sitting.remark(time, message, is_question=True)

    def answer(self, text: str) -> bool:
        return bool(self._open and self._open.take(text))

    def withdraw(self) -> None:
        self._open = None

    def settle(self) -> None:
        while question := self._open:
            self._open = None
            question.fall_back()

    def expire(self, time: float) -> None:
        if self._open and time >= self._open.until:
            self.settle()
