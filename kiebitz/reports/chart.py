"""The geometry of the score chart: one stepped line for each player."""

from dataclasses import dataclass
from itertools import accumulate
from math import ceil

from kiebitz.i18n.phrases import phrase
from kiebitz.reports.summary import clock
from referee import Match, Message
from referee.afterwards.replay import after_each, scored_in_play, starting_point

WIDTH, HEIGHT = 720, 250
LEFT, RIGHT, TOP, BOTTOM = 34, 704, 18, 210
# Players with the same score run side by side, this far apart.
_LANE = 3.2


@dataclass(frozen=True)
class Chart:
    """`lines` holds each player's SVG path and its end; the ticks are positions with labels."""

    lines: dict[str, tuple[str, float]]
    across: list[tuple[float, str]]
    up: list[tuple[float, int]]
    totals: dict[str, int]


def title(game: str) -> Message:
    """What the scores of this game count."""
    own = phrase(f"chart.{game}")
    return own if own.exists else phrase("chart.score")


def score_chart(match: Match, language: str) -> Chart:
    """Runs over time where every move has one, and else over the moves."""
    entries, (set_up, start) = match.timeline.entries, starting_point(match)
    # An added move bears the time of its correction, or none. It happened before the next one.
    times = [e.time for e in entries[set_up:] if e.time is not None or e.number.isdecimal()]
    known = [time for time in times if time is not None]
    is_timed = len(known) == len(times) and any(known)
    latest = (
        max(known, default=0) if entry.time is None else entry.time for entry in entries[::-1]
    )
    moments = list(accumulate(latest, min))[::-1]
    length = (moments[-1] or 1) if is_timed else max(1, len(entries))
    game, moment = match.timeline.opening, 0.0
    steps = {name: [(moment, score)] for name, score in game.scores().items()}
    for number, _ in enumerate(after_each(match, game), 1):
        moment = moments[number - 1] if is_timed else number
        for name, score in scored_in_play(game.scores(), start).items():
            if name not in steps or steps[name][-1][1] != score:
                steps.setdefault(name, []).append((moment, score))
    highest = max(1, *(score for line in steps.values() for _, score in line))
    stride = ceil(highest / 6)
    highest = ceil(highest / stride) * stride

    def x(moment: float) -> float:
        return round(LEFT + (RIGHT - LEFT) * moment / length, 1)

    def y(score: int, lane: float = 0) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * score / highest + lane * _LANE, 1)

    lines = {}
    for at, (name, line) in enumerate(steps.items()):
        lane = (at - (len(steps) - 1) / 2) * min(1, 9 / len(steps))
        path = [f"M{x(line[0][0])} {y(line[0][1], lane)}"]
        path += [f"H{x(moment)}V{y(score, lane)}" for moment, score in line[1:]]
        lines[name] = "".join([*path, f"H{RIGHT}"]), y(line[-1][1], lane)
    marks = sorted({int(length * part / 4) for part in range(1, 5)} - {0})
    across = [
        (x(mark), clock(mark) if is_timed else phrase("chart.move", number=mark).text(language))
        for mark in marks
    ]
    up = [(y(score), score) for score in range(0, highest + 1, stride)]
    return Chart(lines, across, up, {name: line[-1][1] for name, line in steps.items()})
