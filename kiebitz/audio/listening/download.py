"""Fetch the two models, each pinned, and prepare them. Nothing else in listening uses a network."""

import hashlib
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from safetensors import safe_open

from kiebitz.audio.listening import graphs
from kiebitz.audio.listening.ear import open_ear
from kiebitz.audio.listening.installation import MODEL_FILES, model_folder
from referee import InputError, text_file

WHISPER, _REVISION = "openai/whisper-small", "973afd24965f72e36ca33b3055d56a652f456b4d"
_LAYERS = 12
_SILERO, _SILERO_FILE = "silero-vad==6.2.3", "silero_vad/data/silero_vad.onnx"
_SILERO_SHA256 = "1a153a22f4509e292a94e67d6f9b85e8deb25b4988682b7e174c65279d8788e3"
_BYTES_NEEDED = 1_400_000_000


class DownloadFailed(Exception):
    """Not the user's input, but the network or a server."""


def _from_hub(name: str, scratch: Path) -> Path:
    """Not into the Hugging Face cache, where a gigabyte would stay behind."""
    try:
        return Path(hf_hub_download(WHISPER, name, revision=_REVISION, local_dir=scratch))
    except Exception as error:
        # The hub's client passes on the errors of whichever HTTP library it uses.
        cause = next(iter(str(error).strip().splitlines()), type(error).__name__)
        raise DownloadFailed(f"cannot download {WHISPER}; check the network ({cause})") from None


def _voice_detector(scratch: Path) -> bytes:
    """Silero publishes it in a package that would install torch, so only the file is taken."""
    pip = sys.executable, "-P", "-m", "pip", "download", "--no-deps", "--only-binary", ":all:"
    done = subprocess.run([*pip, "--dest", str(scratch), _SILERO], capture_output=True)
    if done.returncode:
        raise DownloadFailed(f"pip cannot download {_SILERO}; check the network")
    with zipfile.ZipFile(next(scratch.glob("*.whl"))) as wheel:
        model = wheel.read(_SILERO_FILE)
    if hashlib.sha256(model).hexdigest() != _SILERO_SHA256:
        raise DownloadFailed(f"the model in {_SILERO} is not the one expected")
    return model


def _prepare(scratch: Path, tell: Callable[[str], None]) -> None:
    tell(f"Downloading the voice detector ({_SILERO}) and the speech model ({WHISPER}, 970 MB).")
    (scratch / "vad.onnx").write_bytes(_voice_detector(scratch))
    _from_hub("tokenizer.json", scratch)
    with safe_open(_from_hub("model.safetensors", scratch), "np") as published:
        tell("Preparing the model.")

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


def download(tell: Callable[[str], None]) -> Path:
    """A model that loads is left alone. One that is broken off never counts as there."""
    folder = model_folder()
    if _is_usable():
        return folder
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if shutil.disk_usage(folder).free < _BYTES_NEEDED:
            raise DownloadFailed(f"preparing the speech model needs 1.4 GB free in {folder}")
        with tempfile.TemporaryDirectory(prefix="download-", dir=folder) as scratch:
            _prepare(Path(scratch), tell)
            for name in MODEL_FILES:
                Path(scratch, name).replace(folder / name)
    except OSError as error:
        raise text_file.cannot("write", folder, error) from None
    open_ear("en")
    return folder
