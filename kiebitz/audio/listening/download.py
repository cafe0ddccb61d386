"""Fetch the pinned speech model and prepare it. Nothing else in listening uses a network."""

import hashlib
import io
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, cast

import numpy as np
from filelock import FileLock, Timeout
from huggingface_hub import hf_hub_url
from huggingface_hub.file_download import http_get
from huggingface_hub.utils.tqdm import disable_progress_bars
from safetensors import safe_open

from kiebitz.audio.listening import graphs
from kiebitz.audio.listening.ear import open_ear
from kiebitz.audio.listening.installation import MODEL_FILES, model_folder
from kiebitz.i18n.phrases import phrase
from referee import InputError, text_file

Progress = Callable[[float], None]


@dataclass(frozen=True)
class Published:
    name: str
    size: int
    sha256: str


WHISPER, _REVISION = "openai/whisper-small", "973afd24965f72e36ca33b3055d56a652f456b4d"
_TOKENIZER = Published(
    "tokenizer.json", 2_480_466, "27fc476bfe7f17299480be2273fc0608e4d5a99aba2ab5dec5374b4482d1a566"
)
_WEIGHTS = Published(
    "model.safetensors",
    966_995_080,
    "1d7734884874f1a1513ed9aa760a4f8e97aaa02fd6d93a3a85d27b2ae9ca596b",
)
_LAYERS = 12
_BYTES_NEEDED = 1_400_000_000
# Of the progress bar. The rest is for preparing the model.
_DOWNLOAD_SHARE = 0.95


class DownloadFailed(InputError):
    """Not the user's input, but the network, a server or a full disk."""


class _ReportingFile(io.BufferedWriter):
    def __init__(self, path: Path, report: Callable[[int], None]) -> None:
        super().__init__(io.FileIO(path, "a"))
        self._report = report

    def write(self, chunk: Any) -> int:
        written = super().write(chunk)
        self._report(self.tell())
        return written


def fetch(file: Published, folder: Path, progress: Progress) -> Path:
    """Download a file, going on from where an earlier try ended, and check its hash.

    `hf_hub_download` would start again from the first byte.
    """
    path, url = folder / file.name, hf_hub_url(WHISPER, file.name, revision=_REVISION)
    disable_progress_bars()
    with _ReportingFile(path, lambda size: progress(min(1, size / file.size))) as part:
        try:
            if (size := part.tell()) < file.size:
                http_get(url, cast(BinaryIO, part), resume_size=size, expected_size=file.size)
        except Exception as error:
            # The hub's client passes on the errors of whichever HTTP library it uses.
            cause = next(iter(str(error).strip().splitlines()), type(error).__name__)
            raise DownloadFailed(phrase("speech-model.broke-off", cause=cause)) from None
    with path.open("rb") as whole:
        is_intact = hashlib.file_digest(whole, "sha256").hexdigest() == file.sha256
    if not is_intact:
        path.unlink()
        raise DownloadFailed(phrase("speech-model.other-file"))
    return path


def _prepare(scratch: Path, progress: Progress) -> None:
    fetch(_TOKENIZER, scratch, lambda _: None)
    path = fetch(_WEIGHTS, scratch, lambda share: progress(share * _DOWNLOAD_SHARE))
    with safe_open(path, "np") as published:

        def weights(name: str) -> np.ndarray:
            return np.asarray(published.get_tensor(f"model.{name}"), np.float32)

        (scratch / "encoder.onnx").write_bytes(graphs.encoder(weights, _LAYERS))
        (scratch / "decoder.onnx").write_bytes(graphs.decoder(weights, _LAYERS))


def _is_usable() -> bool:
    try:
        open_ear("en")
    except InputError:
        return False
    return True


def _install(folder: Path, progress: Progress) -> None:
    scratch = folder / "download"
    scratch.mkdir(exist_ok=True)
    fetched = sum(path.stat().st_size for path in scratch.iterdir())
    if shutil.disk_usage(folder).free + fetched < _BYTES_NEEDED:
        raise DownloadFailed(phrase("speech-model.no-room", folder=str(folder)))
    _prepare(scratch, progress)
    for name in MODEL_FILES:
        (scratch / name).replace(folder / name)
    shutil.rmtree(scratch, ignore_errors=True)


def download(progress: Progress) -> Path:
    """Make the speech model ready, telling `progress` the share done. One that loads is kept."""
    folder = model_folder()
    if _is_usable():
        return folder
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / "download.lock", timeout=0):
            _install(folder, progress)
    except Timeout:
        raise DownloadFailed(phrase("speech-model.elsewhere")) from None
    except OSError as error:
        raise text_file.cannot("write", folder, error) from None
    open_ear("en")
    return folder
