"""Speech output, with a fake pyttsx3, and with the real one playing into a fake aplay."""

import os
import shutil
import subprocess
import sys
import time
import wave
from pathlib import Path

import numpy as np
import psutil
import pytest

from kiebitz.audio.speaking import backlog, pace, system_voice
from kiebitz.audio.speaking.speech import OWN_VOICE, Speech

ROOT = Path(__file__).resolve().parents[4]
PLAY = "play", "schnauz", "--players", "Anna,Ben", "--source", "none", "--no-page"
ROUND = "middle 7h 8s Kd\nAnna knock\nBen pass\nAnna show Ah Kh Th\nBen show 7c 8d 9s\n"

# FAULT is how it fails on every sentence; the sentences "hang" and "crash" do so once.
FAKE_ENGINE = """
import os, subprocess, sys, time
from types import SimpleNamespace

FAULT = os.environ["FAULT"]
if FAULT == "missing":
    raise ImportError("no engine")

def note(text):
    with open(os.environ["SPOKEN"], "a", encoding="utf-8") as file:
        print(text, file=file)

class Engine:
    def getProperty(self, name):
        english = SimpleNamespace(id="en", name="English", languages=[b"\\x05en-gb"])
        return [english] if name == "voices" else "en"

    def setProperty(self, name, value):
        pass

    def say(self, text):
        self.text = text

    def runAndWait(self):
        print("engines print things")
        if "crash" in (FAULT, self.text):
            os._exit(139)
        if "hang" in (FAULT, self.text):
            time.sleep(600)
        if self.text == "hang in the player":
            player = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
            note(player.pid)
            player.wait()
        if self.text.startswith("slowly"):
            note("begun")
            while not os.path.exists(os.environ["SPOKEN"] + ".go"):
                time.sleep(0.02)
        note(self.text)

def init():
    if FAULT == "never-starts":
        time.sleep(600)
    return Engine()
"""


@pytest.fixture
def engine(tmp_path, monkeypatch, kiebitz):
    """Call it with a fault. It returns a function that lists what was spoken."""
    (tmp_path / "fake").mkdir()
    (tmp_path / "fake" / "pyttsx3.py").write_text(FAKE_ENGINE)
    spoken = tmp_path / "spoken.txt"
    spoken.touch()

    def install(fault=""):
        path = os.pathsep.join([str(tmp_path / "fake"), str(ROOT)])
        for name, value in {"PYTHONPATH": path, "FAULT": fault, "SPOKEN": str(spoken)}.items():
            monkeypatch.setenv(name, value)
            kiebitz.env[name] = value
        return lambda: spoken.read_text("utf-8").splitlines()

    return install


def speak(*sentences, language="en"):
    warnings = []
    voice = Speech(language, warnings.append)
    for sentence in sentences:
        voice.say(sentence)
    voice.close(120)
    return [warning.key for warning in warnings]


def wait_until(is_so):
    deadline = time.monotonic() + 60
    while not is_so():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.fixture
def busy(engine, tmp_path):
    """Call it with a slow first sentence and what is said meanwhile. It returns what was spoken."""

    def run(first, *later):
        spoken, voice = engine(), Speech("en", print)
        voice.say(*first)
        wait_until(spoken)
        for arguments in later:
            voice.say(*arguments)
        if not first[1]:
            wait_until(lambda: spoken()[1:])
        (tmp_path / "spoken.txt.go").touch()
        voice.close(120)
        return spoken()[1:]

    return run


def test_rulings_are_kept_and_remarks_give_way_to_anything_newer(busy):
    later = [("Ben's turn", False), ("foul", True), ("Cem's turn", False), ("verdict", True)]
    later += [("Anna deals", False), ("Who knocked?", False)]
    assert busy(("slowly", True), *later) == ["slowly", "foul", "verdict", "Who knocked?"]


def test_a_remark_that_has_waited_too_long_is_dropped(busy, monkeypatch):
    monkeypatch.setattr(backlog, "_STALE_AFTER", 0)
    assert busy(("slowly", True), ("verdict", True), ("late", False)) == ["slowly", "verdict"]


def test_a_newer_text_replaces_one_of_its_topic(busy):
    later = [(f"score {number}", True, "score") for number in range(5)]
    assert busy(("slowly", True), ("foul", True), *later) == ["slowly", "foul", "score 4"]


def test_a_ruling_cuts_a_long_remark_off(busy):
    assert busy(("slowly" + " and so on" * 100, False), ("verdict", True)) == ["verdict"]


def test_rulings_that_wait_are_spoken_faster():
    waiting = backlog.Backlog()
    for _ in range(4):
        waiting.add(backlog.Utterance("Ben has twenty-one, and loses a life."))
    speeds = [waiting.take()[1] for _ in range(4)]
    assert (speeds[0], speeds[-1]) == (1.25, 1)


@pytest.mark.parametrize("fault", ["hang in the player", "never-starts"])
def test_the_voice_does_not_outlive_a_kiebitz_that_is_killed(engine, fault):
    if sys.platform == "win32" and "player" in fault:
        pytest.skip("the engine starts no player there")
    spoken = engine(fault)
    program = f"from {Speech.__module__} import Speech; Speech('en', print).say({fault!r}); input()"
    with subprocess.Popen([sys.executable, "-c", program], stdin=subprocess.PIPE) as game:
        own = psutil.Process(game.pid)
        wait_until(spoken if "player" in fault else own.children)
        family = own.children(recursive=True)
        game.kill()
    wait_until(lambda: all(map(is_gone, family)))


def test_sentences_are_spoken_in_order(engine):
    spoken, sentences = engine(), [f"Jürgen zählt {number}." for number in range(30)]
    assert (speak(*sentences), spoken()) == ([], sentences)


def test_crashes_now_and_then_lose_only_their_own_sentences(engine):
    spoken = engine()
    assert speak("a", "crash", "b", "crash", "c", "crash", "d", "crash", "e") == []
    assert spoken() == list("abcde")


def test_a_hang_loses_only_its_own_sentence(engine, monkeypatch):
    monkeypatch.setattr(system_voice, "_SENTENCE_SECONDS", 1.5)
    spoken = engine()
    assert (speak("a", "hang", "b", "c"), spoken()) == ([], list("abc"))


@pytest.mark.parametrize("fault", ["missing", "crash", "hang", "never-starts"])
def test_a_useless_engine_is_given_up_with_one_warning(engine, monkeypatch, fault):
    monkeypatch.setattr(system_voice, "_SENTENCE_SECONDS", 0.1)
    monkeypatch.setattr(system_voice, "_STARTING_SECONDS", 0.5 if fault == "never-starts" else 30)
    spoken = engine(fault)
    assert (speak(*"abcdef"), spoken()) == (["warning.no-sound"], [])


def test_another_voice_speaks_for_a_missing_language(engine):
    spoken = engine()
    assert speak("een", "crash", "twee", language="nl") == ["warning.no-voice"]
    assert spoken() == ["een", "twee"]


@pytest.mark.skipif(sys.platform == "win32", reason="the engine starts no player there")
def test_closing_silences_a_hanging_player_too(engine):
    spoken, warnings = engine(), []
    voice = Speech("en", warnings.append)
    voice.say("hang in the player")
    voice.say("never said")
    wait_until(spoken)
    player = psutil.Process(int(spoken()[0]))
    assert OWN_VOICE.said(time.monotonic(), time.monotonic()) == ["hang in the player"]
    voice.close(0)

    wait_until(lambda: is_gone(player))
    wait_until(lambda: not OWN_VOICE.sounded(time.monotonic(), time.monotonic()))
    assert (len(spoken()), warnings) == (1, [])


def test_closing_at_once_leaves_no_process(engine):
    engine("never-starts")
    before = set(psutil.Process().children())
    for _ in range(5):
        Speech("en", print).close(0)
    wait_until(lambda: set(psutil.Process().children()) <= before)


@pytest.mark.parametrize("fault", ["missing", "crash", "hang", "never-starts"])
def test_play_goes_on_and_quits(engine, kiebitz, fault):
    engine(fault)
    done = kiebitz(*PLAY, "--record", "game.txt", typed=ROUND + "quit\n")
    assert (done.returncode, "Ben loses a life" in done.stdout) == (0, True)
    assert "Ben show 7c 8d 9s" in (kiebitz.folder / "game.txt").read_text()


@pytest.fixture
def aplay(tmp_path, monkeypatch, kiebitz):
    """The real engine, with this shell script in the place of the sound device."""
    if sys.platform != "linux" or not shutil.which("espeak-ng"):
        pytest.skip("needs espeak-ng on Linux")

    def install(script):
        (tmp_path / "aplay").write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "aplay").chmod(0o755)
        kiebitz.env["PATH"] = f"{tmp_path}{os.pathsep}{os.environ['PATH']}"
        monkeypatch.setenv("PATH", kiebitz.env["PATH"])
        monkeypatch.setenv("PYTHONPATH", str(ROOT))

    return install


@pytest.mark.parametrize(
    ("language", "sentence"),
    [("en", "Ben loses a life."), ("de", "Jürgen hat dreißig."), ("nl", "Anna is aan de beurt.")],
)
def test_the_real_engine_sounds_each_sentence_whole(
    aplay, tmp_path, monkeypatch, language, sentence
):
    monkeypatch.setattr(pace, "_FASTEST", 1)
    played = tmp_path / "played"
    played.mkdir()
    aplay(f'cp "$1" "{played}/$(ls "{played}" | wc -l).wav"')
    repeats = [1, 3, 1, 2]
    assert speak(*(" ".join([sentence] * count) for count in repeats), language=language) == []
    audible = []
    for path in sorted(played.iterdir()):
        with wave.open(str(path)) as file:
            samples = np.frombuffer(file.readframes(file.getnframes()), np.int16)
        audible.append(np.sum(np.abs(samples) > 500))
    assert audible[0] > 5000
    assert [round(count / audible[0]) for count in audible] == repeats


@pytest.mark.parametrize(
    "complaint", ["aplay: main:831: audio open error: No such file", "sh: 1: aplay: not found"]
)
def test_no_sound_device_warns_exactly_once(aplay, kiebitz, complaint):
    aplay(f'echo "{complaint}" >&2; exit 1')
    done = kiebitz(*PLAY, typed=ROUND * 2)
    assert (done.returncode, done.stderr.count("cannot speak")) == (0, 1)
    assert "aplay" not in done.stdout + done.stderr
