"""What `kiebitz doctor` finds out about the voice and the microphone."""

from kiebitz.audio import listening
from kiebitz.audio.speaking.speech import Speech
from kiebitz.i18n.phrases import phrase
from kiebitz.session.doctor import Finding
from referee import Message

_SECONDS_TO_SPEAK = 25.0


def check_voice(language: str) -> list[Finding]:
    complaints: list[Message] = []
    speech = Speech(language, complaints.append)
    speech.say(phrase("doctor.test-sentence").text(language))
    speech.close(_SECONDS_TO_SPEAK)
    return [Finding(False, message) for message in complaints] or [
        Finding(True, phrase("doctor.spoke"))
    ]


def check_microphone() -> list[Finding]:
    return [Finding(is_fine, said) for is_fine, said in listening.microphone_findings()]
