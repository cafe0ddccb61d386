"""Numbers from 0 to 120 written as words, in English, German and Dutch."""

import re
from functools import cache

from referee.number_deck import HIGHEST_NUMBER

# For each language: 0 to 19, the tens from 20, a hundred, and how tens and units are joined.
_WORDS = (
    (
        "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
        "fifteen sixteen seventeen eighteen nineteen",
        "twenty thirty forty fifty sixty seventy eighty ninety",
        ("hundred", "onehundred", "ahundred", "hundredand", "onehundredand"),
        "{tens}{unit}",
    ),
    (
        "null ein/eins zwei/zwo drei vier fünf sechs sieben acht neun zehn elf zwölf dreizehn "
        "vierzehn fünfzehn sechzehn siebzehn achtzehn neunzehn",
        "zwanzig dreißig vierzig fünfzig sechzig siebzig achtzig neunzig",
        ("hundert", "einhundert", "hundertund", "einhundertund"),
        "{unit}und{tens}",
    ),
    (
        "nul een twee drie vier vijf zes zeven acht negen tien elf twaalf dertien veertien "
        "vijftien zestien zeventien achttien negentien",
        "twintig dertig veertig vijftig zestig zeventig tachtig negentig",
        ("honderd", "honderden"),
        "{unit}en{tens}",
    ),
)
_PLAIN = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ë": "e", "é": "e"})


def plain(text: str) -> str:
    """In lower case and with no accents, as it is typed on any keyboard."""
    return text.casefold().translate(_PLAIN)


@cache
def _numbers() -> dict[str, int]:
    numbers: dict[str, int] = {}
    for small, round_ones, hundreds, joined in _WORDS:
        words = {w: n for n, both in enumerate(small.split()) for w in both.split("/")}
        units = {word: n for word, n in words.items() if 0 < n < 10}
        for at, tens in enumerate(round_ones.split(), 2):
            words[tens] = 10 * at
            words |= {joined.format(tens=tens, unit=w): 10 * at + n for w, n in units.items()}
        rests = {"": 0} | {w: n for w, n in words.items() if 0 < n <= HIGHEST_NUMBER - 100}
        words |= {hundred + w: 100 + n for hundred in hundreds for w, n in rests.items()}
        numbers |= {plain(word): number for word, number in words.items()}
    return numbers


def number_of(text: str) -> int | None:
    """The number that the words name, such as fünfunddreißig or thirty-five."""
    return _numbers().get(re.sub(r"[\s-]", "", plain(text)))
