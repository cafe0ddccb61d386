"""The download's failures, with no network. CI runs the real download before the tests."""

import subprocess
import zipfile
from types import SimpleNamespace

import pytest

from kiebitz.audio.listening import download, installation
from kiebitz.audio.listening.ear import open_ear
from referee import InputError


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("KIEBITZ_MODELS", str(tmp_path))
    monkeypatch.setattr(download, "_BYTES_NEEDED", 0)
    return installation.model_folder()


def test_a_download_that_breaks_off_leaves_nothing(folder, monkeypatch):
    def break_off(repository, name, revision, local_dir):
        assert len(revision) == 40
        (local_dir / name).write_text("half")
        raise ConnectionError("reset\nby peer")

    monkeypatch.setattr(download, "_voice_detector", lambda scratch: b"model")
    monkeypatch.setattr(download, "hf_hub_download", break_off)
    with pytest.raises(download.DownloadFailed, match=r"check the network \(reset\)$"):
        download.download(print)
    assert list(folder.iterdir()) == []


def test_another_voice_detector_than_the_pinned_one_is_refused(folder, monkeypatch):
    def pip(words, **_):
        with zipfile.ZipFile(f"{words[-2]}/silero.whl", "w") as wheel:
            wheel.writestr("silero_vad/data/silero_vad.onnx", "something else")
        return SimpleNamespace(returncode=0)

    monkeypatch.setattr(subprocess, "run", pip)
    with pytest.raises(download.DownloadFailed, match="not the one expected"):
        download.download(print)


def test_a_full_disk_is_found_before_the_download(folder, monkeypatch):
    monkeypatch.setattr(download, "_BYTES_NEEDED", 10**18)
    with pytest.raises(download.DownloadFailed, match="GB free"):
        download.download(print)


def test_a_damaged_model_says_how_to_get_it_again(folder):
    folder.mkdir()
    for name in installation.MODEL_FILES:
        (folder / name).write_text("damaged")
    with pytest.raises(InputError, match="get it again with: kiebitz download-speech-model"):
        open_ear("en")


def test_a_model_that_loads_is_not_fetched_again(models, monkeypatch):
    monkeypatch.setattr(download, "_prepare", pytest.fail)
    assert download.download(pytest.fail).parent == models
