"""Several living tables on one Kiebitz, each fed by a stand-in for its phone.

    python -m benchmarks.tables [VIDEO] [--tables N] [--seconds S] [--rate R]

Kiebitz runs in a process of its own, with listening off. Each stand-in takes its table's code,
sends JPEGs of 1080p that were encoded beforehand over HTTPS, and is the table's voice. It sends
every picture whole, and shares the computer with Kiebitz, which a phone would not. A VIDEO has its
true record beside it; without one, a film is rendered.
"""

import argparse
import multiprocessing
import os
import ssl
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any
from unittest.mock import patch

import cv2
import httpx
import psutil

from kiebitz.cli.console import Console
from kiebitz.session import review
from kiebitz.session.announcer import utterances
from kiebitz.storage import archive, settings
from kiebitz.web import network
from kiebitz.web.devices import certificate
from kiebitz.web.server import Server
from referee import Match, read_record
from referee.outcomes import RoundEnded
from vision.sources.parts import Parts
from vision.sources.source import open_video

_FULL_HD, _QUALITY = (1920, 1080), 85
# A second address of this computer, at which Kiebitz takes the stand-ins for phones.
_WIFI = "127.0.0.2"
# In seconds: between two tables' starts, how soon a result is due, and how early it may come.
_STAGGER, _DUE, _EARLY = 2.0, 2.0, 2.0


def _serve(folder: Path, pipe: Connection) -> None:
    sys.stdout = sys.stderr = (folder / "terminal.txt").open("w", buffering=1)
    patch.object(network, "home_addresses", lambda: [_WIFI]).start()
    for module, name in ((certificate, "config"), (settings, "config"), (archive, "data")):
        patch.object(module, f"user_{name}_path", lambda *_, **__: folder).start()
    console = Console()
    with closing(Server(console.tables, "en", first_port=0)) as server:
        pipe.send((server.address, certificate.certificate_for([_WIFI])))
        console.run(server.hub)


@contextmanager
def _kiebitz() -> Iterator[tuple[httpx.Client, ssl.SSLContext, psutil.Process]]:
    processes = multiprocessing.get_context("spawn")
    ours, theirs = processes.Pipe()
    with tempfile.TemporaryDirectory() as folder:
        (process := processes.Process(target=_serve, args=(Path(folder), theirs))).start()
        try:
            address, trusted = ours.recv()
            with httpx.Client(base_url=f"{address}api/", trust_env=False, timeout=120) as computer:
                trust = ssl.create_default_context(cafile=trusted)
                yield computer, trust, psutil.Process(process.pid)
        finally:
            process.kill()
            process.join()


def _jpegs(video: Path, seconds: float, rate: float) -> list[tuple[float, bytes]]:
    found = []
    with closing(open_video(video, 1 / rate)) as source:
        for frame in filter(None, source.frames()):
            if frame.time > seconds:
                break
            picture = cv2.resize(frame.picture, _FULL_HD, interpolation=cv2.INTER_CUBIC)
            jpeg = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, _QUALITY])[1]
            found.append((frame.time, jpeg.tobytes()))
    return found


@dataclass
class _Phone:
    client: httpx.Client
    began: float = 0.0
    sent: int = 0
    # Each sentence, with the film's time at which it came.
    spoken: list[tuple[float, str]] = field(default_factory=list)
    is_over: threading.Event = field(default_factory=threading.Event)

    def film(self, jpegs: list[tuple[float, bytes]]) -> None:
        """Like the page, it leaves out a picture that has gone stale."""
        for moment, jpeg in jpegs:
            if (wait := self.began + moment - time.monotonic()) > -0.25:
                time.sleep(max(0, wait))
                self.client.post("frame", content=jpeg).raise_for_status()
                self.sent += 1

    def speak(self) -> None:
        known = 0
        while not self.is_over.is_set():
            self.client.post("status")
            asked = self.client.post("voice", params={"known": known, "languages": "en"})
            order = asked.json()["order"]
            if order["serial"] != known and order["text"]:
                self.spoken.append((time.monotonic() - self.began, order["text"]))
                self.client.post("said", params={"serial": order["serial"], "whole": "true"})
            known = order["serial"]


def _scan(code: str, trust: ssl.SSLContext) -> _Phone:
    names = dict.fromkeys(("x-page", "x-device"), os.urandom(8).hex())
    client = httpx.Client(headers=names, verify=trust, trust_env=False, timeout=120)
    devices = httpx.URL(code).join(client.get(f"{code}api/state").json()["devices"])
    client.base_url = httpx.URL(client.post(devices.join("lend")).json()["address"])
    return _Phone(client)


def result_delays(truth: Match, spoken: list[tuple[float, str]], seconds: float) -> list[float]:
    """From when a round's last hand lay until its right result was spoken; infinite if never."""
    delays, lay_at = [], 0.0
    for entry in truth.timeline.entries:
        # Hands may be written in another order than they were shown in.
        lay_at = max(lay_at, entry.time or 0)
        if entry.ruling.outcome(RoundEnded) and lay_at < seconds - _DUE:
            wanted = [message.spoken("en") for message in utterances(entry.ruling)[0]]
            right = (at - lay_at for at, text in spoken if all(part in text for part in wanted))
            delays.append(next((delay for delay in right if delay > -_EARLY), float("inf")))
    return delays


def measure(video: Path, count: int, seconds: float, rate: float) -> None:
    truth = read_record(video.with_suffix(".txt"))
    players, jpegs = truth.timeline.opening.players, _jpegs(video, seconds, rate)
    seconds, fresh = jpegs[-1][0], Match(truth.game, players, truth.rules)
    reviewed = review.review_video(Parts([video], end=seconds), fresh, [], "en", lambda _: None)
    expected = reviewed.match.scores
    if any(entry.time is None for entry in truth.timeline.entries):
        print("The true record has no times, so results and their times are the file's review's.")
        truth = reviewed.match
    game = {"game": truth.game, "players": players, "rules": {truth.game: dict(truth.rules)}}
    with _kiebitz() as (computer, trust, process), ThreadPoolExecutor(2 * count) as pool:
        for _ in range(count):
            computer.post("tables", json=game | {"source": "phone"}).raise_for_status()
        codes = computer.post("tables/codes", json={}).json()
        phones = [_scan(table["invitations"][0]["address"], trust) for table in codes]
        start, worked, memory = time.monotonic() + 1, sum(process.cpu_times()[:2]), 0
        for at, phone in enumerate(phones):
            phone.began = start + at * _STAGGER
        voices = [pool.submit(phone.speak) for phone in phones]
        films = [pool.submit(phone.film, jpegs) for phone in phones]
        entries: list[Any] = []
        troubles: set[str] = set()
        try:
            while time.monotonic() < phones[-1].began + seconds + _DUE:
                family = process, *process.children(recursive=True)
                memory = max(memory, sum(one.memory_info().rss for one in family))
                for entry in (entries := computer.get("tables").json()):
                    behind = (one for one in entry["help"] if one["cause"] != "camera")
                    troubles |= {f"{entry['name']}: {one['text']}" for one in behind}
                time.sleep(1)
            worked = sum(process.cpu_times()[:2]) - worked
        finally:
            for phone in phones:
                phone.is_over.set()
        for task in (*films, *voices):
            task.result()
    print(f"{count} tables, {seconds:.0f} s of {video.name} at 1080p, {rate:g} pictures a second")
    good = 0
    for entry, phone in zip(entries, phones, strict=True):
        delays, is_same = result_delays(truth, phone.spoken, seconds), entry["scores"] == expected
        good += is_same and bool(delays) and max(delays) <= _DUE
        print(
            f"  {entry['name']}: {phone.sent} of {len(jpegs)} pictures sent; scores "
            f"{entry['scores']}, {'as' if is_same else 'NOT as'} from the file; right results "
            f"spoken after {', '.join(f'{delay:.1f} s' for delay in delays) or '(no round ended)'}"
        )
    print(f"Scored as from the file and spoken within {_DUE:g} s: {good} of {count}")
    print(f"Each takes {worked / seconds / count:.0%} of a core; all take {memory / 1e6:.0f} MB")
    print("The overview asked for help:", "; ".join(sorted(troubles)) or "never")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("video", nargs="?", type=Path)
    parser.add_argument("--tables", type=int, default=6)
    parser.add_argument("--seconds", type=float, default=120, help="of the film, at most")
    parser.add_argument("--rate", type=float, default=5, help="as a phone at one of several tables")
    asked = parser.parse_args()
    if not asked.video:
        from datasets.films.library import for_speed

        asked.video = for_speed()
    measure(asked.video, asked.tables, asked.seconds, asked.rate)


if __name__ == "__main__":
    main()
