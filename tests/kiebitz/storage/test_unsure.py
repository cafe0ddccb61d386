"""Open questions in a record, also as earlier releases stored them."""

import json

import pytest

from kiebitz.storage.unsure import is_certain, unsure
from referee import parse_record

RECORD = "game schnauz\nplayers Anna Ben\n@12.0 lose Ben source=camera inferred=yes\n"
COMMENTS = "# Unsure @12.0: Who lost that round?\n# fix 3 lose Anna  # Anna\n"


def texts(english):
    return {"en": english, "de": f"de {english}", "nl": f"nl {english}"}


@pytest.fixture(params=["comments", "doubts file"])
def stored(request, tmp_path):
    if request.param == "comments":
        return parse_record(RECORD + COMMENTS), None
    answer = {"label": texts("Anna"), "lines": ["fix 3 lose Anna"]}
    doubt = {"key": 0, "time": 12.0, "text": texts("Who lost that round?"), "answers": [answer]}
    content = json.dumps({"kiebitz-doubts": 1, "doubts": [doubt]})
    (tmp_path / "game.txt.doubts.json").write_text(content)
    return parse_record(RECORD), tmp_path / "game.txt"


@pytest.mark.parametrize(("place", "scores"), [(0, [1, 0]), (1, [0, 1])])
def test_an_answer_settles_it_and_an_undo_brings_it_back(stored, place, scores):
    match, path = stored
    (question,) = unsure(match, path)
    assert question.message.text() == "Who lost that round?" and not is_certain([question])
    assert [answer.text("en") for answer in question.answers] == ["Anna", "Leave it as it is"]
    match.play(*question.answers[place].lines)
    assert (unsure(match, path), list(match.scores.values())) == ([], scores)
    match.play("undo")
    assert unsure(match, path) == [question]


@pytest.mark.parametrize("ask", ["end", "gap"])
def test_one_undo_takes_back_an_answer_with_the_life_that_it_gave(ask):
    match = parse_record(f"game schnauz\nplayers Anna Ben\nmiddle 7h 8s Kd ask={ask}\n")
    (line,) = unsure(match)[0].answers[-1].lines
    match.play(line)
    assert (match.scores, unsure(match)) == ({"Anna": 0, "Ben": 1}, [])
    match.play("undo")
    assert (match.scores, len(unsure(match))) == ({"Anna": 0, "Ben": 0}, 1)


def test_an_answer_that_the_rules_refuse_leaves_the_question_open():
    lines = "game schnauz\nplayers Anna Ben Cem\nCem lives 0\nlose Ben inferred=yes ask=loser\n"
    match = parse_record(lines)
    assert not match.play("fix 4 lose Cem").accepted
    (refused,) = unsure(match)
    match.play(*refused.answers[0].lines)
    assert [question.listed.text() for question in unsure(match)] == ["Who lost that round?"]
