"""The names and values of house rules, as they are typed in each language."""

from collections.abc import Collection

from referee.messages import LANGUAGES, Message, say


def worded(word: str) -> Message | str:
    """Numbers, and the words of a game that brings none, are the same in every language."""
    said = say(f"rule-word.{word}")
    return said if "." not in word and said.exists else word


def typed(word: str, language: str) -> str:
    said = worded(word)
    return said if isinstance(said, str) else said.text(language)


def spellings(words: Collection[str]) -> dict[str, str]:
    """Each way to type one of these words, with the word."""
    return {typed(word, language): word for language in LANGUAGES for word in words}
