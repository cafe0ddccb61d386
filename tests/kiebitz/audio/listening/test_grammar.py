"""The grammar, with letters for tokens."""

import pytest

from kiebitz.audio.listening import grammar


def letters(text):
    return [ord(letter) for letter in text]


def calls_of(root, text):
    nodes = [root]
    for token in letters(f" {text}"):
        nodes = grammar.following(nodes).get(token, [])
    return {node.call for node in nodes if node.call}


SENTENCES = {
    "en": {"Thirty-five.": "35", "I doubt it!": "doubt", "Um, I say 35": "35", "35 pounds": None},
    "de": {
        **{"Fünfunddreißig": "35", "zwo": "2", "Vierzich.": "40", "Zwoundfuffzich": "52"},
        **{"Ähm, ich klopfe.": "knock", "Ich sage 35.": "35", "Ich sage Schnauz": None},
    },
    "nl": {
        **{"Ik zeg vijfendertig.": "35", "Ehm, 35": "35", "5 en 30": "35", "pas": "pass"},
        **{"Zeuven": "7", "Ik zeg": None, "Pas op": None, "Ehm.": None},
    },
}


@pytest.mark.parametrize("language", SENTENCES)
def test_a_sentence_is_one_call_or_none(language):
    root = grammar.sentences(language, letters)
    for text, call in SENTENCES[language].items():
        assert calls_of(root, text) == ({call} if call else set()), text


@pytest.mark.parametrize(
    ("text", "is_part"),
    [("35.", True), ("Sagt 35. Ben", True), ("ben ist dran!", True), ("Anna 35", False)],
)
def test_parts_are_unbroken_runs_of_words(text, is_part):
    root = grammar.parts_of(["Anna sagt 35. Ben ist dran."], letters)
    assert bool(calls_of(root, text)) == is_part
