"""An evening with Chromium as the phone, which is muted, reloaded, turned and cut off in turn.

python -m benchmarks.soak MINUTES [FILM] [--every SECONDS] [--keep FOLDER]

The film is played as one game after another. Its record lies beside it as FILM.txt, and names the
game, the players and the rules; its calls, if any, as FILM.calls.txt. Exit status 1 is a failure.
"""

import argparse
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from itertools import cycle
from multiprocessing import get_context
from pathlib import Path
from random import Random
from typing import Any
from unittest.mock import patch

import cv2
import numpy as np
import psutil

from benchmarks import fake_phone, videos
from benchmarks.devtools import Tab
from benchmarks.filming import RATE, filming
from benchmarks.soak_verdict import (
    MENDED_WITHIN,
    Game,
    Memory,
    Mishap,
    Score,
    verdict,
)
from kiebitz.session import review
from kiebitz.session.setups import DEMO, Options
from kiebitz.session.tables import Tables
from kiebitz.storage import archive
from kiebitz.storage.unsure import is_certain, unsure
from kiebitz.web import network
from kiebitz.web.devices import Devices, certificate
from referee import Match, Message, read_record
from vision.sources.feed import ROUNDING
from vision.sources.parts import Parts
from vision.sources.source import Frame, open_video

# In seconds: how long a mishap lasts, how far into a game the first may come, and how often the
# memory is read.
_LASTS, _NOT_BEFORE, _BETWEEN_SAMPLES = 6.0, 8.0, 3.0
_LONG_SIDE = 1280


def _new_match(film: Path) -> Match:
    record = read_record(film.with_suffix(".txt"))
    return Match(record.game, record.players, record.rules)


def _calls(film: Path) -> list[str]:
    path = film.with_suffix(".calls.txt")
    return review.read_calls(path, _new_match(film)) if path.exists() else []


def _at_the_cameras_rate(frames: Iterator[Frame]) -> Iterator[np.ndarray]:
    shown = 0
    for frame in frames:
        while shown <= frame.time * RATE + ROUNDING:
            shown += 1
            yield frame.reduced(_LONG_SIDE / max(frame.size))


def _as_the_camera_sees(film: Path, is_turned: bool) -> Path:
    """At 720p, and made only once."""
    if (path := videos.FOLDER / f"{film.stem}-phone{'-turned' * is_turned}.mp4").exists():
        return path
    videos.FOLDER.mkdir(parents=True, exist_ok=True)
    with closing(open_video(film, 1 / RATE)) as source:
        pictures = _at_the_cameras_rate(filter(None, source.frames()))
        turned = (cv2.rotate(one, cv2.ROTATE_90_CLOCKWISE) for one in pictures)
        unfinished = path.with_suffix(".part.mp4")
        fake_phone.write_film(unfinished, turned if is_turned else pictures, RATE)
    return unfinished.rename(path)


def _from_the_file(film: Path, seconds: float) -> Score:
    parts = Parts([_as_the_camera_sees(film, False)], end=seconds)
    judged = review.review_video(parts, _new_match(film), _calls(film), "en", print)
    return Score(dict(judged.match.scores), judged.certain)


def _open_the_door(folder: Path) -> tuple[str, int]:
    """In the computer's process: the phone's address, and that process's id."""
    patch.object(network, "home_addresses", lambda: [network.LOOPBACK]).start()
    patch.object(certificate, "user_config_path", lambda *_, **__: folder).start()
    patch.object(archive, "user_data_path", lambda *_, **__: folder).start()
    devices = Devices(tables := Tables(_Room()), advice=lambda: None)
    return devices.invitation.addresses(tables.station())[0], psutil.Process().pid


class _Room:
    """A host with players at the page, and no terminal, voice or ears."""

    is_watched = is_attended = is_muted = True

    def _nothing(self, *_: object, **__: object) -> Any:
        return self

    display = voice = show = warn = say = mute = close = check_listening = listen = _nothing


def _referee(film: Path, seconds: float) -> Game:
    """In the computer's process: one game, opened and closed as the start page does."""
    tables, ends = Tables(_Room()), time.time() + seconds
    options = Options("phone", "en", calls=_calls(film), is_from_page=True)
    runner = tables.play(_new_match(film), None, options)
    told: list[tuple[float, str]] = []
    pictures: list[float] = []

    def tell(message: Message) -> None:
        if not message.key.startswith("lapse."):
            told.append((time.time(), message.key.partition(".")[2]))

    with patch.object(runner.table, "tell", tell):
        tables.start()
        while time.time() < ends and (source := runner.source):
            pictures += [time.time()] * (source.frames_read - len(pictures))
            time.sleep(0.1)
        tables.close(runner)
    if runner.failure:
        raise runner.failure
    match = runner.table.match
    return Game(Score(dict(match.scores), is_certain(unsure(match))), told, pictures)


@dataclass
class _Phone:
    tab: Tab
    address: str

    def _for_a_while(self, script: str) -> None:
        self.tab.evaluate(script.format("true"))
        time.sleep(_LASTS)
        self.tab.evaluate(script.format("false"))

    def mute(self) -> None:
        self._for_a_while("phone.call({})")

    def turn(self) -> None:
        self._for_a_while("phone.isTurned = {}")

    def reload(self) -> None:
        """An iPhone then asks for the camera again."""
        self.tab.call("Page.reload")
        time.sleep(_LASTS)

    def cut_off(self) -> None:
        """As without Wi-Fi, requests get no answer."""
        tab = self.tab
        tab.call("Fetch.enable", patterns=[{"urlPattern": f"{self.address}*"}])
        time.sleep(_LASTS)
        # The browser's reports are read along with any answer.
        tab.evaluate("0")
        while tab.held:
            tab.call("Fetch.failRequest", requestId=tab.held.pop(), errorReason="Failed")
        tab.call("Fetch.disable")


# What happens, and the words of which Kiebitz must find one for it.
_MISHAPS: dict[str, tuple[Callable[[_Phone], None], tuple[str, ...]]] = {
    "mute": (_Phone.mute, ("phone-interrupted",)),
    "reload": (_Phone.reload, ("phone-closed", "phone-asking")),
    "turn": (_Phone.turn, ("turned",)),
    "lost connection": (_Phone.cut_off, ("phone-away",)),
}


@contextmanager
def _phone(address: str, film: Path) -> Iterator[_Phone]:
    upright, turned = (_as_the_camera_sees(film, is_turned) for is_turned in (False, True))
    prompt = f"phone.promptSeconds = sessionStorage.began ? {_LASTS} : 0;"
    with filming(address, upright, turned, prompt) as tab:
        tab.wait_for_text("Connected.")
        yield _Phone(tab, address)


def _memory(computer: psutil.Process) -> Memory:
    browser = 0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            browser += process.memory_full_info().uss if "chrom" in process.name() else 0
    return Memory(computer.memory_info().rss / 1e6, browser / 1e6, time.time())


def soak(film: Path, minutes: float, every: float, folder: Path) -> bool:
    seconds = min(Parts([film]).seconds or 60 * minutes, 60 * minutes)
    expected, kinds = _from_the_file(film, seconds), cycle(_MISHAPS)
    rng = Random(0)
    games: list[Game] = []
    mishaps: list[Mishap] = []
    memory: list[Memory] = []
    # The computer has a process of its own, so that its memory is Kiebitz's alone.
    with ProcessPoolExecutor(1, get_context("spawn")) as computer:
        address, pid = computer.submit(_open_the_door, folder).result()
        with _phone(address, film) as phone:
            due = time.time() + every / 2
            for number in range(max(1, round(60 * minutes / seconds))):
                phone.tab.evaluate("phone.startFilm()")
                began = time.time()
                game = computer.submit(_referee, film, seconds)
                # A reload takes time of its own, and all must be mended within the game.
                latest = began + seconds - 2 * _LASTS - MENDED_WITHIN
                # So that mishaps meet every part of the film, unless they are to be frequent.
                earliest = began + _NOT_BEFORE
                earliest += rng.uniform(0, min(every / 4, latest - earliest - _BETWEEN_SAMPLES))
                while not game.done():
                    if max(due, earliest) <= (now := time.time()) < latest:
                        cause, names = _MISHAPS[kind := next(kinds)]
                        cause(phone)
                        mishaps.append(Mishap(kind, names, now, time.time()))
                        due = max(due + every, time.time() + MENDED_WITHIN)
                    memory.append(_memory(psutil.Process(pid)))
                    time.sleep(_BETWEEN_SAMPLES)
                games.append(game.result())
                events = [(one.began, one.kind.upper()) for one in mishaps if one.began > began]
                course = [
                    f"{at - began:.0f} s {what}" for at, what in sorted(events + games[-1].told)
                ]
                course += [str(games[-1].score), "{:.0f} and {:.0f} MB".format(*memory[-1])]
                print(f"game {number + 1}:", *course, sep="  ", file=sys.stderr)
    checks = verdict(list(_MISHAPS), mishaps, games, expected, memory)
    for check in checks:
        print("ok    " if check.is_fine else "FAILED", check.text)
    has_passed = all(check.is_fine for check in checks)
    print("passed" if has_passed else "FAILED", f"in {len(games) * seconds / 60:.0f} minutes")
    return has_passed


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("minutes", type=float)
    parser.add_argument("film", nargs="?", type=Path, default=DEMO / "schnauz.mp4")
    parser.add_argument(
        "--every", type=float, help="seconds between mishaps; by default 180 at most"
    )
    parser.add_argument("--keep", type=Path, help="a new folder for the games' records and logs")
    asked = parser.parse_args()
    # A short run has each mishap too.
    every = asked.every or min(180, 60 * asked.minutes / (len(_MISHAPS) + 1))
    with tempfile.TemporaryDirectory() as folder:
        (kept := asked.keep or Path(folder) / "games").mkdir(parents=True)
        sys.exit(not soak(asked.film, asked.minutes, every, kept))


if __name__ == "__main__":
    main()
