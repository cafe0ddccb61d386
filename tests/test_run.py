"""run.py, in a copy of its own, with real environments and a stand-in for pip."""

import locale
import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from kiebitz.i18n.phrases import choose_language

ROOT = Path(__file__).resolve().parent.parent

# Runs before run.py's main. PIP names how the stand-in behaves.
DRIVER = """
import os, sys, time
sys.path.insert(0, os.path.dirname(__file__))
import run

real, mode = run.output_of, os.environ["PIP"]
run.LOAD_LIBRARIES, run.OTHER_PYTHONS = "import kiebitz", ()

def pip(words):
    limits = (run.ROOT / words[words.index("-c") + 1]).read_text()
    assert words[words.index("--only-binary") + 1] == ":all:"
    with (run.ROOT / "pip.log").open("a") as log:
        print(words[-1], limits.strip(), file=log)
    if mode == "killed":
        (run.VENV / "half").touch()
        os._exit(9)
    if mode == "offline":
        return False, "WARNING: Retrying (Retry(total=4...\\nNo matching distribution found for av"
    lacks = {"old-mac": "==" in limits, "new-python": True, "deaf": "listen" in words[-1]}
    if lacks.get(mode):
        return False, "ERROR: No matching distribution found for onnxruntime>=1.20"
    time.sleep(1 if mode == "slow" else 0)
    [folder] = [*run.VENV.glob("Lib/site-packages"), *run.VENV.glob("lib/*/site-packages")]
    (folder / "_kiebitz.pth").write_bytes(str(run.ROOT).encode())
    return True, ""

def output_of(*words):
    if words[1:3] == ("-m", "pip"):
        return pip(words) if words[3] == "install" else (run.PYTHON.exists(), "")
    return real(*words, *(["--without-pip"] if "venv" in words else []))

run.output_of = output_of
sys.exit(run.main(["demo"]))
"""


class Folder:
    def __init__(self, path):
        self.path = path
        (path / "kiebitz").mkdir(parents=True)
        shutil.copy(ROOT / "run.py", path)
        (path / "kiebitz" / "__main__.py").write_text("print('played')")
        (path / "requirements.lock").write_text("av==19.1.0\n")
        (path / "pyproject.toml").touch()
        (path / "driver.py").write_text(DRIVER)

    def start(self, pip="works", language="C"):
        env = os.environ | {"PIP": pip, "LC_ALL": language, "PYTHONPATH": ""}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "errors": "replace"}
        command = [sys.executable, self.path / "driver.py"]
        return subprocess.Popen(command, cwd=self.path.parent, env=env, **pipes)

    def run(self, *how):
        said = self.start(*how).communicate(timeout=120)[0]
        assert "Traceback" not in said
        return "".join(said.splitlines()[-1:])

    @property
    def installs(self):
        return (self.path / "pip.log").read_text().splitlines()


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path / "Jörg Ácz spielt")


def test_a_folder_with_an_umlaut_is_set_up_once_and_can_be_moved(folder):
    assert folder.run() == "played"
    folder.path = folder.path.rename(folder.path.with_name("Würfel"))
    assert folder.run("offline") == "played"
    assert folder.installs == [".[listen] av==19.1.0"]


def test_an_interrupted_set_up_is_made_anew(folder):
    assert folder.run("killed") != "played"
    assert folder.run() == "played"
    assert not (folder.path / ".venv" / "half").exists()


def test_an_environment_whose_python_has_gone_is_made_anew(folder):
    folder.run()
    for python in (folder.path / ".venv").glob("*/python*"):
        if not python.is_dir():
            python.unlink()
    assert (folder.run(), len(folder.installs)) == ("played", 2)


def test_an_update_keeps_what_else_was_installed_even_if_it_fails_first(folder):
    folder.run()
    (folder.path / ".venv" / "torch").touch()
    (folder.path / "requirements.lock").write_text("av==20\n")
    assert "needs the internet" in folder.run("offline")
    assert (folder.run(), folder.installs[-1]) == ("played", ".[listen] av==20")
    assert (folder.path / ".venv" / "torch").exists()


def test_two_at_once_set_up_once(folder):
    both = [folder.start("slow") for _ in range(2)]
    assert [one.communicate(timeout=120)[0].split()[-1] for one in both] == ["played"] * 2
    assert len(folder.installs) == 1


@pytest.mark.parametrize(
    ("pip", "installed"), [("old-mac", ".[listen] av<=19.1.0"), ("deaf", ". av==19.1.0")]
)
def test_without_a_wheel_it_takes_the_next_best(folder, pip, installed):
    assert (folder.run(pip), folder.installs[-1]) == ("played", installed)


@pytest.mark.skipif(sys.platform == "darwin", reason="there the release is a plain number")
def test_pip_is_not_asked_to_compare_the_kernels_name(folder):
    for_macs = "pyobjc==12 ; platform_release >= '20' and sys_platform == 'darwin'\n"
    (folder.path / "requirements.lock").write_text(f"{for_macs}av==19.1.0\n")
    assert folder.run() == "played"
    constraints = (folder.path / ".venv" / "constraints.txt").read_text()
    assert "av==" in constraints and "platform_release" not in constraints


def test_where_no_version_has_a_wheel_it_says_so(folder):
    assert folder.run("new-python").startswith("onnxruntime is not available for Python 3.")
    assert folder.run("new-python", "nl_NL.UTF-8").startswith("onnxruntime bestaat niet")


@pytest.mark.skipif(sys.platform == "win32", reason="the Mac's launcher is a shell script")
def test_the_launcher_finds_run_py_from_any_folder(folder):
    shutil.copy(ROOT / "Kiebitz.command", folder.path)
    (folder.path / "run.py").write_text("print('started')")
    assert subprocess.check_output([folder.path / "Kiebitz.command"], cwd="/") == b"started\n"


def test_a_library_that_windows_refuses_shows_windows_words_and_both_remedies(kiebitz, tmp_path):
    error = "DLL load failed while importing state: An Application Control policy has blocked this"
    (tmp_path / "onnxruntime.py").write_text(f"raise ImportError({error!r})")
    done = kiebitz("demo", "--mute", "--no-page")
    assert done.returncode == 1
    for words in (error, "Smart App Control", "Unblock", "vc_redist.x64.exe"):
        assert words in done.stderr


@pytest.mark.parametrize(
    ("name", "language", "begins"),
    [
        *((name, "en", "Setting") for name in ("en_150", "en_DE", "en_NL", "C")),
        *((name, "de", "Kiebitz richtet") for name in ("German_Germany.1252", "de_IT")),
        ("Dutch_Belgium.1252", "nl", "Kiebitz wordt"),
    ],
)
def test_any_of_windows_regional_formats_gives_a_language(monkeypatch, name, language, begins):
    for variable in ("LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setattr(locale, "_setlocale", lambda *_: name)
    assert choose_language(None) == language
    assert runpy.run_path(str(ROOT / "run.py"))["worded"]("setting-up").startswith(begins)
