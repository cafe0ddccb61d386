"""What players say for each call, and the ways in which Whisper may spell it."""

from collections.abc import Iterable, Iterator

from num2words import num2words

MOVES = ("pass", "knock", "schnauz", "doubt", "exchange")
WORDS = {
    "en": {
        "pass": "pass | I pass | I'll pass",
        "knock": "knock | I knock | I'm knocking | I'll knock | knocking",
        "schnauz": "Schnauz | Schnautz | schnouts | snouts",
        "doubt": "doubt | I doubt | I doubt it | I doubt that | doubt it | liar | bluff",
        "exchange": "exchange | I exchange | I'll exchange | new cards",
        "yes": "yes | yeah",
        "no": "no | nope",
        "miss": "miss",
    },
    "de": {
        "pass": "ich schiebe | schiebe | ich schieb | schieben | ich passe | passe",
        "knock": "ich klopfe | klopfe | ich klopf | klopfen | ich mache zu | ich mach zu",
        "schnauz": "Schnauz | Schnautz | Schnauts",
        "doubt": "ich zweifle | ich zweifel | zweifle | Zweifel | ich zweifle an | gelogen",
        "exchange": "ich tausche | tausche | tauschen | neue Karten",
        "yes": "ja",
        "no": "nein | nee",
        "miss": "daneben",
    },
    "nl": {
        "pass": "pas | ik pas | pass | ik pass | ik schuif",
        "knock": "ik klop | klop | kloppen",
        "schnauz": "Schnauz | Schnautz | snauts | sjnauts",
        "doubt": "ik twijfel | twijfel | gelogen",
        "exchange": "ik ruil | ruilen | ik wissel | wisselen | nieuwe kaarten",
        "yes": "ja",
        "no": "nee",
        "miss": "mis",
    },
}
# Whisper takes this for what was said before, and so expects short calls. It follows the sound
# more closely when it spells a number out than when it has to choose the digits in one step.
CONTEXT = {
    "en": "I pass. Seventy-four. I knock. Schnauz. Ninety-one. I doubt it. Exchange. Sixty-eight.",
    "de": "Ich schiebe. Vierundsiebzig. Ich klopfe. Schnauz. Einundneunzig. Gelogen. Ich tausche. "
    "Ich zweifle. Achtundsechzig.",
    "nl": "Ik pas. Vierenzeventig. Ik klop. Schnauz. Eenennegentig. Ik twijfel. Ik ruil. "
    "Achtenzestig.",
}


def _of_number(number: int, language: str) -> set[str]:
    word = str(num2words(number, lang=language))
    spellings = {str(number), word, word.replace("-", " ")}
    if language != "en" and 20 < number < 100 and number % 10:
        # Units come first there, and Whisper sometimes takes them for a number of their own.
        units, tens = number % 10, number - number % 10
        between = {"de": "und", "nl": "en"}[language]
        spelled = [num2words(part, lang=language) for part in (units, tens)]
        spellings |= {f"{units} {between} {tens}", f" {between} ".join(spelled)}
    return spellings


def spellings(language: str, numbers: Iterable[int]) -> Iterator[tuple[str, str]]:
    """Pairs of a call and a text."""
    said = {call: set(texts.split(" | ")) for call, texts in WORDS[language].items()}
    said |= {str(number): _of_number(number, language) for number in numbers}
    for call, texts in said.items():
        cased = {start + text[1:] for text in texts for start in (text[0], text[0].upper())}
        yield from ((call, text) for text in sorted(cased))
