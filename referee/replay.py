"""Keep a game's state in step with its entries, replaying as few of them as possible."""

from referee.copying import is_same
from referee.game import Game
from referee.ruling import Entry

_SAVE_EVERY = 32


class Replay:
    """A change is replayed from the saved state before it, until the game is as it was before."""

    def __init__(self, game: Game) -> None:
        self.opening, self._game = game.copy(), game
        self.entries: list[Entry] = []
        self._played = 0
        # The state before some of the entries.
        self._saved: dict[Entry, Game] = {}
        # The first and the last position changed since the last replay.
        self._changed: tuple[int, int] | None = None
        # From here on, rulings were passed over and may name an outdated score.
        self._outdated: int | None = None

    def position(self, entry: Entry) -> int:
        recent = self.entries[-_SAVE_EVERY:]
        if entry in recent:
            return len(self.entries) - len(recent) + recent.index(entry)
        return self.entries.index(entry)

    def touch(self, at: int) -> None:
        """Note that the entry at this position has changed."""
        if at < self._played:
            first, last = self._changed or (at, at)
            self._changed = min(first, at), max(last, at)

    def insert(self, at: int, entry: Entry) -> None:
        if (saved := self._saved.pop(self.entries[at], None)) is not None:
            self._saved[entry] = saved
        self.entries.insert(at, entry)
        if self._changed and self._changed[1] >= at:
            self._changed = self._changed[0], self._changed[1] + 1
        self._played += at < self._played
        self.touch(at)

    def _judge(self, entry: Entry, game: Game) -> None:
        if not (entry.dropped or entry.settled):
            entry.judge(game)

    def _skip_ahead(self, at: int, game: Game) -> tuple[int, Game]:
        """Pass over the moves on which a changed score alone can have had no effect."""
        was, start, now = self._saved[self.entries[at]], at, game
        self._saved[self.entries[at]] = game.copy()
        if not (shift := now.score_shift(was)):
            return at, game
        for later in range(start + 1, self._played):
            if (saved := self._saved.get(self.entries[later])) is not None:
                if not shift(saved):
                    break
                at, game = later, saved
        if at > start:
            self._outdated = min(start, start if self._outdated is None else self._outdated)
        return at, game.copy()

    def _replay(self, first: int, last: int) -> None:
        at = next(at for at in range(first, -1, -1) if self.entries[at] in self._saved)
        game = self._saved[self.entries[at]].copy()
        while at < self._played:
            if (saved := self._saved.get(self.entries[at])) is not None:
                if at <= last:
                    self._saved[self.entries[at]] = game.copy()
                elif is_same(game, saved):
                    return
                else:
                    at, game = self._skip_ahead(at, game)
            self._judge(self.entries[at], game)
            at += 1
        self._game = game

    def catch_up(self) -> Game:
        """The state after all entries. Whether each stands is then known too."""
        if changed := self._changed:
            self._changed = None
            self._replay(*changed)
        for at in range(self._played, len(self.entries)):
            if at % _SAVE_EVERY == 0:
                self._saved[self.entries[at]] = self._game.copy()
            self._judge(self.entries[at], self._game)
            self._played += 1
        return self._game

    def refresh(self) -> None:
        """Catch up, and bring the wording of every ruling up to date."""
        self.catch_up()
        if (outdated := self._outdated) is not None:
            self._outdated = None
            self._replay(outdated, self._played)
