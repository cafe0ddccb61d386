import os
import signal
import subprocess
import sys
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import settings

ROOT = Path(__file__).resolve().parent.parent

# A shell's background jobs ignore Ctrl-C, and would pass that on to the commands under test.
signal.signal(signal.SIGINT, signal.default_int_handler)

# wakepy then only pretends, and no test talks to the desktop.
os.environ["WAKEPY_FAKE_SUCCESS"] = "1"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=30)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_folders(tmp_path):
    """No test reads or changes the user's season, choices or certificate."""
    data, config = (lambda *_, name=name, **__: tmp_path / name for name in ("data", "config"))
    with (
        patch("kiebitz.storage.archive.user_data_path", data),
        patch("kiebitz.storage.settings.user_config_path", config),
        patch("kiebitz.web.devices.certificate.user_config_path", config),
    ):
        yield


@pytest.fixture
def real():
    folder = ROOT.parent / "shared" / "real"
    if not folder.is_dir():
        pytest.skip("needs the real photos and film in ../shared/real")
    return folder


@pytest.fixture(scope="session")
def card_art():
    from datasets.assets import art, rasterise

    if not all((rasterise.ART / family).is_dir() for family in art.HELD_OUT):
        pytest.skip("needs card art: python -m datasets.prepare --for-tests")


class Command:
    """Runs kiebitz as a user would, with a data folder of its own."""

    def __init__(self, folder):
        self.folder = folder
        self.words = [sys.executable, "-m", "kiebitz"]
        own = {"XDG_DATA_HOME": str(folder / "data"), "HOME": str(folder), "PYTHONPATH": str(ROOT)}
        self.env = os.environ | own | {"LC_ALL": "C.UTF-8"}

    def __call__(self, *arguments, typed=""):
        words = [*self.words, *map(str, arguments)]
        data = typed if isinstance(typed, bytes) else typed.encode()
        done = subprocess.run(
            words, input=data, capture_output=True, cwd=self.folder, env=self.env, timeout=300
        )
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        assert "Traceback" not in done.stderr, done.stderr
        return done

    def start(self, *arguments):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        return subprocess.Popen(
            [*self.words, *map(str, arguments)],
            cwd=self.folder,
            env=self.env,
            text=True,
            **pipes,
        )


@pytest.fixture
def kiebitz(tmp_path):
    return Command(tmp_path)
