"""Set Kiebitz up in .venv, and run it.

python3 run.py demo      any kiebitz command
python3 run.py test      the tests; further arguments go to pytest

It needs the standard library alone, and starts on Pythons that are too old for Kiebitz.
"""

from __future__ import annotations

import hashlib
import locale
import os
import platform
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP, UNFINISHED = VENV / "installed", VENV / "unfinished"
# Tried when the Python that was started will not do. 3.13 has wheels on the most computers.
OTHER_PYTHONS = ("3.13", "3.12", "3.14", "3.11")
# Nothing is compiled. docopt has no wheel, and is plain Python.
WHEELS_ONLY = ("--only-binary", ":all:", "--no-binary", "docopt")
NO_WHEEL = re.compile(r"No matching distribution found for ([\w.-]+)|ResolutionImpossible")
NO_NETWORK = re.compile(r"Retrying \(|ConnectionError|ProxyError|SSLError|timed out")
# vision comes first, since it switches ONNX Runtime's telemetry off.
LOAD_LIBRARIES = "import vision, av, cv2, onnxruntime, kiebitz.cli.app"

# In English, German and Dutch.
WORDS = {
    "setting-up": (
        "Setting up, once. This takes a few minutes.",
        "Kiebitz richtet sich einmalig ein. Das dauert ein paar Minuten.",
        "Kiebitz wordt eenmalig geïnstalleerd. Dat duurt een paar minuten.",
    ),
    "waiting": (
        "Waiting for another set-up to finish.",
        "Ich warte, bis eine andere Einrichtung fertig ist.",
        "Ik wacht tot een andere installatie klaar is.",
    ),
    "old-python": (
        "Kiebitz needs Python 3.11 or later. Install Python 3.13 from python.org.",
        "Kiebitz braucht Python 3.11 oder neuer. Installiert Python 3.13 von python.org.",
        "Kiebitz heeft Python 3.11 of nieuwer nodig. Installeer Python 3.13 van python.org.",
    ),
    "no-wheel": (
        "{} is not available for {}. Install 64-bit Python 3.13 from python.org, and start "
        "again. A Mac needs macOS 13 or later.",
        "{} gibt es nicht für {}. Installiert Python 3.13 (64 Bit) von python.org und startet "
        "noch einmal. Ein Mac braucht macOS 13 oder neuer.",
        "{} bestaat niet voor {}. Installeer Python 3.13 (64 bits) van python.org en start "
        "opnieuw. Een Mac heeft macOS 13 of nieuwer nodig.",
    ),
    "no-network": (
        "The set-up needs the internet, once. Connect, and start again.",
        "Die Einrichtung braucht einmal das Internet. Verbindet euch und startet noch einmal.",
        "De installatie heeft één keer internet nodig. Maak verbinding en start opnieuw.",
    ),
    "failed": (
        "{}\nThe set-up failed; the cause is above.",
        "{}\nDie Einrichtung ist gescheitert; der Grund steht oben.",
        "{}\nDe installatie is mislukt; de oorzaak staat hierboven.",
    ),
}


class SetUpError(Exception):
    """Its arguments are a key in WORDS, and what fills the gaps."""


def worded(key: str, *values: object) -> str:
    # getlocale() would parse the name, and raises for some, such as Windows' en_DE.
    name = os.environ.get("LC_ALL") or os.environ.get("LANG") or locale.setlocale(locale.LC_CTYPE)
    is_german = name.lower().startswith(("de", "german"))
    is_dutch = name.lower().startswith(("nl", "dutch"))
    return WORDS[key][1 if is_german else 2 if is_dutch else 0].format(*values)


def output_of(*command: object) -> tuple[bool, str]:
    """Whether it succeeded, and all that it printed."""
    try:
        done = subprocess.run(
            [str(word) for word in command],
            cwd=ROOT,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            # A pip that outlives this process then holds the lock until it is done.
            close_fds=os.name == "nt",
        )
    except OSError as error:
        return False, str(error)
    return done.returncode == 0, done.stdout.decode(errors="replace").strip()


def version_of(*python: object) -> tuple[int, ...]:
    """Empty for a Python that does not start."""
    works, text = output_of(*python, "-c", "import sys; print(*sys.version_info[:2])")
    return tuple(map(int, text.split()[-2:])) if works else ()


def pythons() -> Iterator[list[str]]:
    """This one, and then one of each other version that is installed; none too old."""
    seen = set()
    others = (["py", f"-{one}"] if os.name == "nt" else [f"python{one}"] for one in OTHER_PYTHONS)
    # Started from within .venv, this Python would be cleared away with it.
    for python in ([getattr(sys, "_base_executable", sys.executable)], *others):
        version = version_of(*python)
        if version >= (3, 11) and version not in seen:
            seen.add(version)
            yield python


@contextmanager
def alone() -> Iterator[None]:
    """One set-up at a time. The system frees the lock of one that dies."""
    with (ROOT / ".venv.lock").open("a") as file:
        os.set_inheritable(file.fileno(), True)
        has_said = False
        while True:
            with suppress(BlockingIOError, PermissionError):
                if sys.platform == "win32":
                    import msvcrt

                    msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
                else:
                    import fcntl

                    fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            if not has_said:
                has_said = True
                print(worded("waiting"), file=sys.stderr)
            time.sleep(0.5)
        yield


def fingerprint() -> str:
    wanted = b"".join(
        (ROOT / name).read_bytes() for name in ("requirements.lock", "pyproject.toml")
    )
    return hashlib.sha256(wanted + str(version_of(PYTHON)).encode()).hexdigest()


def is_set_up(extras: list[str]) -> bool:
    return STAMP.exists() and {fingerprint(), *extras} <= set(STAMP.read_text().split())


def pip_install(extras: list[str]) -> None:
    """The locked versions; or the newest older ones that have a wheel here; or else any."""
    lock, constraints = (ROOT / "requirements.lock").read_text(), VENV / "constraints.txt"
    # Only macOS needs these lines, and pip 24 fails on them where the release is no plain number.
    if sys.platform != "darwin":
        lock = re.sub(r"(?m)^.*platform_release.*\n", "", lock)
    project = f".[{','.join(extras)}]" if extras else "."
    for limits in (lock, re.sub(r"(?m)^([\w.-]+)==", r"\1<=", lock), ""):
        constraints.write_text(limits)
        options = "--quiet", *WHEELS_ONLY, "-c", constraints.relative_to(ROOT)
        works, text = output_of(PYTHON, "-m", "pip", "install", *options, "-e", project)
        if works:
            return
        if NO_NETWORK.search(text):
            raise SetUpError("no-network")
        if not (missing := NO_WHEEL.search(text)):
            raise SetUpError("failed", text)
    version = ".".join(map(str, version_of(PYTHON)))
    system = f"Python {version}, {platform.platform(terse=True)}, {platform.machine()}"
    raise SetUpError("no-wheel", missing and missing[1] or "A library", system)


def link_project() -> None:
    """By a relative path: pip's breaks when the folder moves, and with an umlaut on Windows."""
    for pattern in ("Lib/site-packages/*kiebitz*.pth", "lib/*/site-packages/*kiebitz*.pth"):
        for link in VENV.glob(pattern):
            link.write_text(os.path.relpath(ROOT, link.parent) + "\n")


def install(extras: list[str]) -> None:
    """Into .venv as it is. If this is interrupted, the mark stays, and .venv is made anew."""
    STAMP.unlink(missing_ok=True)
    UNFINISHED.touch()
    try:
        try:
            pip_install(extras)
        except SetUpError as error:
            if error.args[0] != "no-wheel":
                raise
            # Playing can do without listening.
            pip_install([extra for extra in extras if extra != "listen"])
    except SetUpError:
        UNFINISHED.unlink()
        raise
    link_project()
    works, text = output_of(PYTHON, "-c", LOAD_LIBRARIES)
    # Kiebitz itself says what to do about Smart App Control or a missing Visual C++ runtime.
    if not (works or "DLL load failed" in text):
        raise SetUpError("failed", text)
    STAMP.write_text(" ".join([fingerprint(), *extras]))
    UNFINISHED.unlink()


def create(python: list[str]) -> None:
    # What a link points at is someone else's, and rmtree refuses it.
    if VENV.exists():
        shutil.rmtree(VENV)
    VENV.mkdir()
    UNFINISHED.touch()
    works, text = output_of(*python, "-m", "venv", VENV)
    if not works:
        raise SetUpError("failed", text)


def mend(extras: list[str]) -> bool:
    """Bring .venv up to date, with whatever else it holds. False if it must be made anew."""
    is_whole = not UNFINISHED.exists() and output_of(PYTHON, "-m", "pip", "--version")[0]
    if not is_whole or version_of(PYTHON) < (3, 11):
        return False
    try:
        install(extras)
    except SetUpError as error:
        if error.args[0] == "no-wheel" or UNFINISHED.exists():
            return False
        raise
    return True


def start_afresh(extras: list[str]) -> None:
    refusal = SetUpError("old-python")
    for python in pythons():
        create(python)
        try:
            install(extras)
            return
        except SetUpError as error:
            if error.args[0] != "no-wheel":
                raise
            refusal = error
    raise refusal


def set_up(extras: list[str]) -> None:
    if is_set_up(extras):
        return
    with alone():
        if not is_set_up(extras):
            print(worded("setting-up"), file=sys.stderr)
            if not mend(extras):
                start_afresh(extras)


def main(arguments: list[str]) -> int | str:
    is_test = arguments[:1] == ["test"]
    try:
        set_up(["dev", "listen"] if is_test else ["listen"])
    except SetUpError as error:
        return worded(*error.args)
    except OSError as error:
        return worded("failed", error)
    except KeyboardInterrupt:
        return 1
    if is_test:
        # A file's tests share their rendered films, so each file stays with one process.
        words = [PYTHON, "-m", "pytest", "--numprocesses=2", "--dist=loadfile", *arguments[1:]]
        return subprocess.run(words, cwd=ROOT).returncode
    process = subprocess.Popen([PYTHON, "-P", "-m", "kiebitz", *arguments])
    while True:
        try:
            return process.wait()
        except KeyboardInterrupt:
            continue  # Kiebitz gets Ctrl-C too, and saves the game before it ends.


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
