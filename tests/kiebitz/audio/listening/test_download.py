"""The download, from a hub on loopback. CI runs the real one before the tests."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from random import Random

import pytest
from filelock import FileLock

from kiebitz.audio.listening import ModelState, download, installation
from kiebitz.audio.listening.ear import open_ear
from kiebitz.audio.listening.speech_model import SpeechModel
from referee import InputError

CONTENT = Random(0).randbytes(4000)
FILE = download.Published("weights", len(CONTENT), hashlib.sha256(CONTENT).hexdigest())


class Hub(BaseHTTPRequestHandler):
    """Sends `most` bytes of the file at most, and then is down."""

    def do_GET(self):
        hub, asked = self.server, self.headers["Range"]
        hub.ranges.append(asked)
        start = int(asked[6:-1]) if asked and hub.knows_ranges else 0
        body = hub.content[start:][: hub.most]
        self.send_response(404 if not body else 206 if start else 200)
        if start:
            self.send_header("Content-Range", f"bytes {start}-{FILE.size - 1}/{FILE.size}")
        self.send_header("Content-Length", str(len(body) and FILE.size - start))
        self.end_headers()
        self.wfile.write(body)
        hub.most -= len(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        server.content, server.most, server.knows_ranges, server.ranges = CONTENT, 10**6, True, []
        address = f"http://127.0.0.1:{server.server_port}/weights"
        monkeypatch.setattr(download, "hf_hub_url", lambda *_, **__: address)
        monkeypatch.setattr("huggingface_hub.constants.DOWNLOAD_CHUNK_SIZE", 500)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("KIEBITZ_MODELS", str(tmp_path))
    monkeypatch.setattr(download, "_BYTES_NEEDED", 0)
    return installation.model_folder()


@pytest.fixture
def small_model(hub, folder, monkeypatch):
    def prepare(scratch, progress):
        download.fetch(FILE, scratch, progress)
        for name in installation.MODEL_FILES:
            (scratch / name).write_text("prepared")

    monkeypatch.setattr(download, "_prepare", prepare)
    monkeypatch.setattr(download, "open_ear", lambda language: installation.check_ready())


def fetched(model):
    """The shares that a page would have shown."""
    shares, has_ended = [], threading.Event()

    def changed():
        shares.append((status := model.status()).share)
        if status.state is not ModelState.FETCHING:
            has_ended.set()

    model.fetch(changed)
    assert has_ended.wait(60)
    return shares


def test_the_switch_shows_progress_and_resumes_after_a_failure(small_model, hub, folder):
    model, hub.most = SpeechModel(), 3000
    assert model.status().state is ModelState.MISSING
    assert fetched(model) == [0.12, 0.25, 0.37, 0.5, 0.62, 0.75, 0]
    assert (model.status().state, installation.has_model()) == (ModelState.FAILED, False)
    assert "Der Download ist abgebrochen" in model.status().message.text("de")
    hub.most, hub.ranges = 10**6, []
    assert fetched(model) == [0.87, 1, 1]
    assert (model.status().state, hub.ranges) == (ModelState.READY, ["bytes=3000-"])
    assert not (folder / "download").exists()


def test_a_fault_in_preparing_ends_the_progress_bar(folder, monkeypatch):
    def exhaust(*_):
        raise MemoryError

    monkeypatch.setattr(download, "_prepare", exhaust)
    fetched(model := SpeechModel())
    assert "MemoryError" in model.status().message.text()


def test_a_server_that_cannot_resume_sends_it_all_again(hub, tmp_path):
    (tmp_path / FILE.name).write_bytes(CONTENT[:1000])
    hub.knows_ranges = False
    assert download.fetch(FILE, tmp_path, print).read_bytes() == CONTENT


def test_another_file_than_the_pinned_one_is_thrown_away(hub, tmp_path):
    hub.content = CONTENT[::-1]
    with pytest.raises(download.DownloadFailed, match="damaged"):
        download.fetch(FILE, tmp_path, print)
    assert list(tmp_path.iterdir()) == []


def test_two_downloads_do_not_write_one_file(small_model, folder):
    folder.mkdir()
    with FileLock(folder / "download.lock"), pytest.raises(InputError, match="Another Kiebitz"):
        download.download(print)


def test_a_full_disk_is_found_before_the_download(small_model, hub, monkeypatch):
    monkeypatch.setattr(download, "_BYTES_NEEDED", 10**18)
    with pytest.raises(download.DownloadFailed, match="GB free"):
        download.download(print)
    assert hub.ranges == []


def test_a_damaged_model_says_how_to_get_it_again(folder):
    folder.mkdir()
    for name in installation.MODEL_FILES:
        (folder / name).write_text("damaged")
    with pytest.raises(InputError, match="get it again with: kiebitz download-speech-model"):
        open_ear("en")


def test_a_model_that_loads_is_not_fetched_again(models, monkeypatch):
    monkeypatch.setattr(download, "_prepare", pytest.fail)
    assert download.download(pytest.fail) == models / "whisper-small-1"
