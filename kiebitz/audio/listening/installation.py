"""What listening needs beyond the plain install: the extra's packages, and the speech model."""

import os
from importlib.util import find_spec
from pathlib import Path

from platformdirs import user_data_path

from kiebitz.i18n.phrases import phrase
from referee import InputError

INSTALL = 'pip install ".[listen]"'
DOWNLOAD = "kiebitz download-speech-model"
_PACKAGES = ("huggingface_hub", "num2words", "onnx", "safetensors", "sounddevice", "tokenizers")
# The folder's name changes whenever the files in it do.
_MODEL_VERSION = "whisper-small-1"
MODEL_FILES = ("encoder.onnx", "decoder.onnx", "tokenizer.json")


def model_folder() -> Path:
    chosen = os.environ.get("KIEBITZ_MODELS")
    models = Path(chosen) if chosen else user_data_path("kiebitz", appauthor=False) / "models"
    return models / _MODEL_VERSION


def has_extra() -> bool:
    return all(find_spec(package) for package in _PACKAGES)


def has_model() -> bool:
    return all((model_folder() / name).is_file() for name in MODEL_FILES)


def check_extra() -> None:
    if not has_extra():
        raise InputError(phrase("speech-model.needs-extra", command=INSTALL))


def check_ready() -> None:
    """Raise an InputError that says how to get what is missing."""
    check_extra()
    if not has_model():
        raise InputError(phrase("speech-model.needed", command=DOWNLOAD))
