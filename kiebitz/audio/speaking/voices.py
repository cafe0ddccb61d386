"""Choose the best installed voice for a language, in each of pyttsx3's drivers."""

import importlib
import re
from contextlib import suppress
from typing import Any

_NAMES = {"en": "english", "de": "german", "nl": "dutch"}
# The low ten bits of a Windows language identifier.
_PRIMARY_LANGUAGES = {"en": 0x09, "de": 0x07, "nl": 0x13}
# Voices that Windows' settings install, among them all Dutch ones, are only listed here.
_ONE_CORE = r"HKEY_LOCAL_MACHINE\SOFTWARE\Microsoft\Speech_OneCore\Voices"
# In macOS's identifiers, the most natural first. Eloquence and the novelty voices come after all.
_GOOD, _ROBOTIC = (".premium", ".enhanced", ".compact."), ("eloquence", "speech.synthesis.voice")
_USUAL_LOCALES = ("de-de", "nl-nl", "en-gb", "en-us")


def _tags(voice: Any) -> list[str]:
    tags = (
        tag.decode(errors="ignore") if isinstance(tag, bytes) else str(tag)
        for tag in voice.languages or []
    )
    return [re.sub(r"^\W+", "", tag).replace("_", "-").casefold() for tag in tags]


def _speaks(voice: Any, language: str) -> bool:
    by_tag = any(tag.partition("-")[0] == language for tag in _tags(voice))
    return by_tag or _NAMES[language] in str(voice.name).casefold()


def _rank(voice: Any, current: str) -> tuple[bool, bool, int, bool, int]:
    """Lower is better. The user's own choice stands, unless it is a robot."""
    name = str(voice.id).casefold()
    quality = next((at for at, kind in enumerate(_GOOD) if kind in name), len(_GOOD))
    is_robotic = quality == len(_GOOD) and any(kind in name for kind in _ROBOTIC)
    # espeak's plain voice has the shortest name, and no region.
    is_regional = quality < len(_GOOD) and not set(_tags(voice)) & set(_USUAL_LOCALES)
    return is_robotic, voice.id != current, quality, is_regional, len(name)


def _token_speaks(token: Any, language: str) -> bool:
    # COM has errors of its own for a voice that lacks the attribute.
    with suppress(Exception):
        codes = str(token.GetAttribute("Language")).split(";")
        return any(int(code, 16) & 0x3FF == _PRIMARY_LANGUAGES[language] for code in codes if code)
    return False


def _one_core_tokens() -> list[Any]:
    # Older versions of Windows have no such category.
    with suppress(Exception):
        client = importlib.import_module("comtypes.client")
        category = client.CreateObject("SAPI.SpObjectTokenCategory")
        category.SetId(_ONE_CORE, False)
        return list(category.EnumerateTokens())
    return []


def _choose_on_windows(speaker: Any, language: str) -> bool:
    """Asks SAPI itself: pyttsx3 misses OneCore, and fails on a voice tagged 409;9."""
    for token in [speaker.Voice, *speaker.GetVoices(), *_one_core_tokens()]:
        if _token_speaks(token, language):
            with suppress(Exception):  # A voice that is listed, and half uninstalled.
                speaker.Voice = token
                return True
    return False


def choose(engine: Any, language: str) -> bool:
    """False if there is no voice for the language, so that the default one speaks."""
    if getattr(engine, "driver_name", "") == "sapi5":
        return _choose_on_windows(engine.proxy._driver._tts, language)
    voices = [voice for voice in engine.getProperty("voices") or [] if _speaks(voice, language)]
    if voices:
        current = engine.getProperty("voice")
        best = min(voices, key=lambda voice: _rank(voice, current))
        if best.id != current:
            engine.setProperty("voice", best.id)
    return bool(voices)
