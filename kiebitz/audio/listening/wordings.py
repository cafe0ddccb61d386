"""What players say for each call, and the ways in which Whisper may spell it.

Each game's own words are in `kiebitz/games/NAME/calls.py`: `WORDS`, and if it has any,
`BEFORE_A_NUMBER` and `SAME_MOVE`.
"""

import re
from collections import defaultdict
from typing import Any

from num2words import num2words

from kiebitz.games import registry
from referee.games import GAMES

_ANSWERS = {
    "en": {"yes": "yes | yeah", "no": "no | nope", "miss": "miss"},
    "de": {"yes": "ja", "no": "nein | nee", "miss": "daneben"},
    "nl": {"yes": "ja", "no": "nee", "miss": "mis"},
}
_FILLERS = {
    "en": "um | uh | er | erm | hmm | well | okay | so",
    "de": "äh | ähm | ehm | hm | hmm | also | na | okay | dann",
    "nl": "eh | ehm | uh | uhm | um | hm | hmm | nou | oké",
}
# Dialects, and what Whisper writes when it spells by ear.
_VARIANTS = {
    "en": (),
    "de": (
        *(("zwei", "zwo"), ("zig", "zich"), ("ßig", "ßich"), ("ß", "ss"), ("fünfz", "fuffz")),
        *(("und", "un"), ("sieben", "siebn")),
    ),
    "nl": (("zeven", "zeuven"), ("tig", "tich"), ("tien", "ting"), ("tien", "teen"), ("ën", "en")),
}
# Every part that numbers are made of, in no order that Whisper could continue.
_SAMPLE_NUMBERS = (
    *(7, 14, 30, 2, 19, 45, 11, 60, 4, 16, 23, 9, 50, 13, 38, 5),
    *(18, 20, 12, 56, 3, 15, 40, 8, 17, 31, 6, 10),
)
# Which of them is shown after "I say".
_CARRIED = 19
_DIALECT = {"en": (), "de": ("zwo",), "nl": ()}


def _of_games(name: str) -> list[Any]:
    return [getattr(registry.module(game, "calls"), name, {}) for game in GAMES]


def _split(texts: str) -> list[str]:
    return texts.split(" | ") if texts else []


def moves(language: str = "en") -> dict[str, list[str]]:
    """The wordings of every game's calls that are no numbers."""
    said: dict[str, list[str]] = defaultdict(list)
    for words in _of_games("WORDS"):
        for call, texts in words.get(language, {}).items():
            said[call] += _split(texts)
    return dict(said)


def answers(language: str) -> dict[str, list[str]]:
    return {answer: _split(texts) for answer, texts in _ANSWERS[language].items()}


def fillers(language: str) -> list[str]:
    return _split(_FILLERS[language])


def before_a_number(language: str) -> list[str]:
    return [text for said in _of_games("BEFORE_A_NUMBER") for text in _split(said.get(language))]


def move_meant(call: str) -> str:
    """Calls that announce the same move give the same result."""
    return str(next((same[call] for same in _of_games("SAME_MOVE") if call in same), call))


def number_word(number: int, language: str) -> str:
    return str(num2words(number, lang=language))


def of_number(number: int, language: str) -> list[str]:
    words = {number_word(number, language)}
    for usual, variant in _VARIANTS[language]:
        words |= {word.replace(usual, variant) for word in words}
    spellings = {str(number), *words, *(word.replace("-", " ") for word in words)}
    if language != "en" and 20 < number < 100 and number % 10:
        # Units come first there, and Whisper sometimes takes them for a number of their own.
        units, tens = number % 10, number - number % 10
        between = {"de": "und", "nl": "en"}[language]
        spelled = [number_word(part, language) for part in (units, tens)]
        spellings |= {f"{units} {between} {tens}", f" {between} ".join(spelled)}
    return sorted(spellings)


def spelled_out(text: str, language: str) -> str:
    return re.sub(r"[0-9]{1,6}", lambda digits: number_word(int(digits[0]), language), text)


def prompts(language: str) -> tuple[str, str, str]:
    """Lists of calls: with numbers as words, with numbers as digits, and without numbers.

    Whisper takes a prompt for what was said before, and so expects calls and can spell them. It
    favours the prompt's words, so rivals such as 16 and 60 are both in it.
    """
    games = (words.get(language, {}) for words in _of_games("WORDS"))
    usual = [_split(texts)[0] for words in games for texts in words.values()]
    usual = [*dict.fromkeys(usual), *(texts[0] for texts in answers(language).values())]
    words = [number_word(number, language) for number in _SAMPLE_NUMBERS]
    digits = list(map(str, _SAMPLE_NUMBERS))
    for numbers in (words, digits):
        numbers[_CARRIED] = f"{before_a_number(language)[0]} {numbers[_CARRIED]}"

    def listed(*texts: str) -> str:
        return " ".join(f"{text[0].upper()}{text[1:]}." for text in texts)

    return listed(*_DIALECT[language], *usual, *words), listed(*usual, *digits), listed(*usual)
