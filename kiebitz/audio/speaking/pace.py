"""How long a text takes to say, and how fast to say it."""

WORDS_A_MINUTE = 165
LONGEST_RULING_SECONDS = 5.0
# As espeak-ng reads rulings at that rate, in all three languages.
_LETTERS_A_SECOND = 13
# Any faster is hard to follow across a table.
_FASTEST = 1.25


def speed_for(*texts: str) -> float:
    """The factor on the usual rate with which all of these fit into the time of one ruling."""
    seconds = sum(map(len, texts)) / _LETTERS_A_SECOND
    return min(_FASTEST, max(1.0, seconds / LONGEST_RULING_SECONDS))


def seconds_to_say(text: str) -> float:
    """An estimate for a text that has nothing waiting behind it."""
    return len(text) / _LETTERS_A_SECOND / speed_for(text)
