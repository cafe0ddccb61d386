"""Why a deck cannot be enrolled."""

from kiebitz.i18n.phrases import phrase
from referee import InputError


def refusal(key: str, **values: object) -> InputError:
    return InputError(phrase(f"enrol-refusal.{key}", **values))
