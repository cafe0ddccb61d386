"""Nobody hears the knock, so it is put where the fewest silent calls lead to the showdown."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from kiebitz.decoding.history import Move
from kiebitz.decoding.table_model import silently
from kiebitz.games.schnauz.memory import Round, game_of
from referee.events import Call, Swap
from referee.schnauz.round import Phase


def _phase(history: Round) -> Phase | None:
    now = game_of(history).round
    return now.phase if now else None


def _turn(history: Round, word: str, time: float) -> Round | None:
    now = game_of(history).round
    return history.play(silently(Call(now.turn, word), time)) if now and now.turn else None


def _passed_out(history: Round | None, time: float) -> Round | None:
    while history and _phase(history) is not Phase.SHOWDOWN:
        history = _turn(history, "pass", time)
    return history


def _knocked(history: Round, with_31: Collection[str], time: float) -> Iterator[Round | None]:
    """The round closed at each turn that may have closed it."""
    now = game_of(history).round
    assert now
    for back, (move, _) in zip(range(len(now.playing)), history.backwards(), strict=False):
        if isinstance(move.event, Swap):
            if move.event.player in with_31:
                schnauz = silently(Call(move.event.player, "schnauz"), move.time)
                yield history.retold({back: [move, schnauz]})
        elif isinstance(move.event, Call) and move.is_silent:
            yield history.retold({back: [silently(Call(move.event.player, "knock"), move.time)]})
        else:
            break
    passed: Round | None = history
    for _ in now.playing:
        yield passed and _turn(passed, "knock", time)
        passed = passed and _turn(passed, "pass", time)
    # With the stock used up, a lap of passes ends the round.
    yield passed


def _anonymous(history: Round) -> Round:
    for back, (move, _) in enumerate(history.backwards()):
        if isinstance(move.event, Call) and move.event.word == "knock" and move.is_silent:
            unnamed: Move = replace(move, event=replace(move.event, is_anonymous=True))
            return history.retold({back: [unnamed]}) or history
        if not isinstance(move.event, Call | Swap):
            break
    return history


def closings(history: Round, with_31: Collection[str], time: float) -> list[Round]:
    """The history at its showdown, once for each player who may have closed; the plainest first."""
    if _phase(history) is not Phase.TURNS:
        return [closed] if (closed := _passed_out(history, time)) else []
    found = [_passed_out(knocked, time) for knocked in _knocked(history, with_31, time)]
    ranked = sorted(filter(None, found), key=lambda closed: closed.length)
    by_closer: dict[str | None, Round] = {}
    for closed in ranked:
        now = game_of(closed).round
        by_closer.setdefault(now.closer if now else None, closed)
    if not ranked:
        return []
    # A knock is pinned to a player only by a swap that follows it, and no rival that is as short.
    is_tied = len(ranked) > 1 and ranked[1].length == ranked[0].length
    best, *others = by_closer.values()
    return [_anonymous(best) if is_tied or not _has_last_swap(best) else best, *others]


def _has_last_swap(history: Round) -> bool:
    """Whether a swap was made in the last turns."""
    for move, before in history.backwards():
        if _phase(before) is not Phase.LAST_TURNS:
            return False
        if isinstance(move.event, Swap):
            return True
    return False
