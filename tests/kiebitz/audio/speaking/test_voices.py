"""The choice of voice, against stand-ins for what Windows and macOS list."""

import sys
from types import SimpleNamespace

import pytest

from kiebitz.audio.speaking import voices


class Token:
    def __init__(self, name, language):
        self.name, self.language = name, language

    def GetAttribute(self, _):
        if self.language is None:
            raise OSError("no such attribute")
        return self.language


SAPI = [Token("Hedda", "407"), Token("Odd", None), Token("Sam", "409;9")]
ONE_CORE = [Token("Katja", "407"), Token("Frank", "413")]


def windows(monkeypatch, one_core):
    def listed_by_pyttsx3(_):
        return [int(token.GetAttribute("Language"), 16) for token in SAPI]

    category = SimpleNamespace(SetId=lambda path, _: paths.append(path))
    category.EnumerateTokens = lambda: one_core if "Speech_OneCore" in paths[-1] else SAPI
    paths, client = [], SimpleNamespace(CreateObject=lambda _: category)
    monkeypatch.setitem(sys.modules, "comtypes.client", client)
    speaker = SimpleNamespace(Voice=SAPI[0], GetVoices=lambda: SAPI)
    proxy = SimpleNamespace(_driver=SimpleNamespace(_tts=speaker))
    return SimpleNamespace(driver_name="sapi5", proxy=proxy, getProperty=listed_by_pyttsx3), speaker


@pytest.mark.parametrize(("language", "name"), [("nl", "Frank"), ("en", "Sam"), ("de", "Hedda")])
def test_windows_has_dutch_in_one_core_and_a_voice_with_two_tags(monkeypatch, language, name):
    engine, speaker = windows(monkeypatch, ONE_CORE)
    assert voices.choose(engine, language)
    assert speaker.Voice.name == name


def test_windows_without_the_language_keeps_its_default(monkeypatch):
    engine, speaker = windows(monkeypatch, [])
    assert not voices.choose(engine, "nl")
    assert speaker.Voice.name == "Hedda"


MAC = {
    "com.apple.eloquence.de-DE.Flo": "de_DE",
    "com.apple.eloquence.en-US.Flo": "en_US",
    "com.apple.speech.synthesis.voice.Bad": "en_US",
    "com.apple.voice.compact.de-DE.Anna": "de_DE",
    "com.apple.voice.compact.en-IN.Rishi": "en_IN",
    "com.apple.voice.compact.en-GB.Daniel": "en_GB",
    "com.apple.voice.compact.nl-BE.Ellen": "nl_BE",
    "com.apple.voice.compact.nl-NL.Xander": "nl_NL",
}


@pytest.mark.parametrize(
    ("language", "current", "name"),
    [
        ("de", "com.apple.voice.compact.en-GB.Daniel", "Anna"),
        ("de", "com.apple.eloquence.de-DE.Flo", "Anna"),
        ("nl", None, "Xander"),
        ("nl", "com.apple.voice.compact.nl-BE.Ellen", "Ellen"),
        ("en", None, "Daniel"),
    ],
)
def test_macos_gets_a_natural_voice(language, current, name):
    listed = [SimpleNamespace(id=key, name=key, languages=[tag]) for key, tag in MAC.items()]
    state = {"voices": listed, "voice": current}
    engine = SimpleNamespace(getProperty=state.get, setProperty=state.__setitem__)
    assert voices.choose(engine, language)
    assert state["voice"].endswith(name)
