"""The start page's last choices."""

from contextlib import suppress
from pathlib import Path

from platformdirs import user_config_path

from kiebitz.storage import stored_json
from kiebitz.storage.stored_json import Json
from referee import InputError

_KIND, _VERSION = "kiebitz-choices", 1


def _file() -> Path:
    return user_config_path("kiebitz", appauthor=False) / "choices.json"


def load() -> Json | None:
    return stored_json.read(_file(), _KIND, _VERSION)


def save(choices: Json) -> None:
    # The game is safe without this file.
    with suppress(InputError):
        stored_json.write(_file(), _KIND, _VERSION, choices)
