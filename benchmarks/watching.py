"""Speed and memory of watching a table, on rendered videos.

    python -m benchmarks.watching [live crowded still stock long evening]

`stock` needs the train extra. Each measure runs in a process of its own, so that its memory counts.
"""

import argparse
import multiprocessing
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from random import Random
from statistics import median

import av
import numpy as np
import psutil

from benchmarks import videos
from kiebitz.session.announcer import Sitting
from kiebitz.session.running_game import RunningGame
from referee import Match, read_record
from referee.events import Middle, Swap
from vision.reading.table_reader import TableReader
from vision.sources.source import open_video

_HD, _FULL_HD = (1280, 720), (1920, 1080)


@dataclass
class Watched:
    """Times are on the video's clock, plus what a live run would have lagged by then."""

    seconds: float = 0
    cpu_seconds: float = 0
    megabytes: list[float] = field(default_factory=list)
    shown: list[tuple[float, str]] = field(default_factory=list)
    spoken: list[float] = field(default_factory=list)
    now: float = 0

    def say(self, text: str) -> None:
        if "loses a life" in text:
            self.spoken.append(-1)


def _watch(video: Path, match: Match, is_paced: bool = False) -> Watched:
    watched, process = Watched(), psutil.Process()
    running = RunningGame(Sitting(match, voice=watched), print)
    start, cpu_start = time.perf_counter(), time.process_time()
    last = start

    def attend() -> bool:
        nonlocal last
        watched.now = max(watched.now, running.now) + time.perf_counter() - last
        watched.spoken = [watched.now if at < 0 else at for at in watched.spoken]
        table = " ".join(" ".join(m.values.get("cards", ())) for m in running.table())
        if not watched.shown or table != watched.shown[-1][1]:
            watched.shown.append((watched.now, table))
        if running.now >= len(watched.megabytes):
            watched.megabytes.append(process.memory_info().rss / 1e6)
        if is_paced:
            time.sleep(max(0, start + running.now - time.perf_counter()))
        last = time.perf_counter()
        return True

    with closing(open_video(video)) as source:
        running.watch(source, attend)
    watched.seconds, watched.cpu_seconds = (
        time.perf_counter() - start,
        time.process_time() - cpu_start,
    )
    return watched


def _alone(video: Path, match: Match, is_paced: bool = False) -> Watched:
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(_watch, (video, match, is_paced))


def _film(game: str, seed: int, size: tuple[int, int] | None) -> tuple[Path, Match]:
    """With no size, the film as rendered: 720p at 10 frames a second."""
    from datasets.judge_films import filmed

    film = filmed(game, seed, with_mishaps=False)
    truth = read_record(film.with_suffix(".txt"))
    return videos.as_from_webcam(film, size) if size else film, truth


def _fresh(truth: Match, **rules: int) -> Match:
    return Match(truth.game, truth.players, {**truth.rules, **rules})


def _speed(watched: Watched) -> str:
    rate = watched.now * videos.WEBCAM_RATE / watched.seconds
    return f"{rate:.0f} frames a second, at most {max(watched.megabytes):.0f} MB"


def live() -> None:
    from datasets.films.schnauz import SchnauzPlay

    video, truth = _film("schnauz", 2, _HD)
    watched, uncovered = (
        _alone(video, _fresh(truth)),
        SchnauzPlay(truth, Random(2), (), 0).perform().uncovered,
    )
    delays, verdicts = [], []
    for entry in truth.timeline.entries:
        event, at = entry.event, uncovered.get(entry.line, 0)
        if isinstance(event, Middle | Swap):
            cards = set(event.cards if isinstance(event, Middle) else event.given)
            delays.append(
                min(t for t, table in watched.shown if t > at - 1 and cards <= set(table.split()))
                - at
            )
        elif any(said.key == "schnauz.loses" for said in entry.ruling.said):
            verdicts.append(min(t for t in watched.spoken if t > at - 1) - at)
    print(f"Schnauz at 720p: {_speed(watched)}")
    print(f"  {len(delays)} changed cards shown at most {max(delays):.2f} s after the arm has left")
    print(f"  {len(verdicts)} results sent to the voice at most {max(verdicts):.2f} s after that")


def crowded() -> None:
    from datasets.assets import printed_deck
    from datasets.judge_scenes import table_of

    sides = [
        ("", side) for pair in list(printed_deck.default_cards().values())[:30] for side in pair
    ]
    tables = (table_of(sides, Random(n), 70, _FULL_HD, 12, 0.1)[0] for n in range(10))
    video = videos.encoded("sixty-cards", tables, _FULL_HD, 2 * videos.WEBCAM_RATE)
    watched = _alone(video, Match("kraak-de-code", ["A", "B"]))
    print(f"60 cards at 1080p, all changing every 2 s: {_speed(watched)}")


def _twelve_cards(count: int) -> list[np.ndarray]:
    from datasets.judge_scenes import held_out_cards, table_of

    rngs = [Random(number) for number in range(count)]
    return [table_of(held_out_cards(rng, 12), rng, 84, _HD, 4)[0] for rng in rngs]


def still() -> None:
    match = Match("schnauz", ["A", "B"])
    video = videos.encoded("still", _twelve_cards(1), _HD, 30 * videos.WEBCAM_RATE)
    watched = _alone(video, match, is_paced=True)
    print(f"Still table, 720p, live: {watched.cpu_seconds / watched.seconds:.1%} of one core")


def _timed(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def stock() -> None:
    from ultralytics import YOLO

    predict = partial(YOLO("yolo11n.yaml").predict, imgsz=640, verbose=False)
    reader, pictures = TableReader(), _twelve_cards(40)
    theirs = [_timed(partial(predict, picture)) for picture in pictures * 2][len(pictures) :]
    ours = [_timed(partial(reader.read, picture)) for picture in pictures * 2][len(pictures) :]
    for title, middle in (("median", median), ("mean", np.mean)):
        own, other = float(middle(ours)) * 1000, float(middle(theirs)) * 1000
        print(f"Cold frame, 12 cards, {title}: {own:.1f} ms to {other:.1f} ms, {other / own:.2f}x")
    video, truth = _film("schnauz", 2, _HD)
    with av.open(str(video)) as container:
        decoding = _timed(lambda: sum(1 for _ in container.decode(video=0)))
    with av.open(str(video)) as container:
        pictures_ = (frame.to_ndarray(format="bgr24") for frame in container.decode(video=0))
        baseline = _timed(lambda: sum(len(predict(picture)) for picture in pictures_))
    watched = _alone(video, _fresh(truth))
    print(f"Video of {watched.now:.0f} s: {watched.seconds:.1f} s, CPU {watched.cpu_seconds:.1f} s")
    print(f"  {baseline / watched.seconds:.1f}x as fast as the stock detector ({baseline:.0f} s)")
    print(f"  {watched.seconds / decoding:.2f}x the time of only decoding it ({decoding:.1f} s)")


def _endurance(size: tuple[int, int] | None, minutes: int) -> None:
    video, truth = _film("schnauz", 2, size)
    watched = _alone(videos.looped(video, minutes), _fresh(truth, lives=99))
    quarters = ", ".join(f"{part.max():.0f}" for part in np.array_split(watched.megabytes, 4))
    print(f"{minutes} minutes at {(size or _HD)[1]}p: {watched.seconds:.0f} s; MB: {quarters}")


_MEASURES: dict[str, Callable[[], None]] = {
    "live": live,
    "crowded": crowded,
    "still": still,
    "stock": stock,
    "long": partial(_endurance, _FULL_HD, 30),
    "evening": partial(_endurance, None, 120),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measures", nargs="*", default=["live", "crowded", "still"])
    for name in parser.parse_args().measures:
        _MEASURES[name]()
