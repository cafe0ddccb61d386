"""A deck that no model knows is learnt while it is played."""

import numpy as np
import pytest

from kiebitz.session.camera.pipeline import Camera
from kiebitz.session.scorekeeper import Scorekeeper
from kiebitz.session.table import Table
from kiebitz.storage import archive, decks
from kiebitz.storage.unsure import is_certain, unsure
from referee import Match
from referee.events import Correction, Middle
from tests.own_decks import table
from vision.sources.frames import Frame

MIDDLE = ["7h", "8s", "9c"]
HANDS = {620: ["Th", "9h", "8h"], 100: ["7d", "7s", "8c"]}


def row(names, y):
    return [(name, 540 + 100 * at, y, 0.03 * at) for at, name in enumerate(names)]


class Round:
    """An empty table, the middle, and the hands: Anna's at the bottom and Ben's at the top."""

    is_live = False

    def __init__(self):
        shown = [card for y, names in HANDS.items() for card in row(names, y)]
        self.cards = row(MIDDLE, 360) + shown

    def frames(self):
        noise, time = np.random.default_rng(0), 0.0
        for count, seconds in (0, 1), (3, 7), (9, 8):
            picture = table(self.cards[:count], (1280, 720), 80)[0]
            for _ in range(5 * seconds):
                yield Frame.of_picture(time, picture + noise.integers(0, 3, 1, np.uint8))
                time += 0.2

    def card_at(self, point):
        return min(self.cards, key=lambda card: np.hypot(*(point - card[1:3])))[0]


def play(slip=None, source=None, first_words=()):
    """The match, and the questions with their answers."""
    match, source, asked = Match("schnauz", ["Anna", "Ben"], {"lives": "1"}), source or Round(), []
    running = Table(Scorekeeper(match), lambda message: asked.append((message.key, None)))

    first_words = list(first_words)

    def answer():
        if running.questions.open and first_words:
            running.input.enter(first_words.pop(0))
        elif question := running.questions.open:
            card = question.card and source.card_at(question.card.middle)
            text = ("Kd" if card == slip else card) if card else "yes"
            text = "Ben" if question.kind == "players" else text
            asked.append((question.message.text(), text))
            running.input.enter(text)
        first = next(iter(match.timeline.entries), None)
        if first and "Kd" in first.event.cards and running.now > 6:
            cards = tuple(slip if card == "Kd" else card for card in first.event.cards)
            running.input.enter(Correction("fix", first.line, Middle(cards)))
        return True

    Camera(running, source, learns=True).run(answer)
    return match, asked


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "data_folder", lambda: tmp_path)


def kept():
    (deck,) = decks.load(pytest.fail)
    return set(deck.pictures)


def test_each_card_is_asked_for_once_and_known_in_the_next_game():
    match, asked = play()
    assert sorted(answer for _, answer in asked) == sorted(card[0] for card in Round().cards)
    assert ("Which is card 1 in front of Anna, from Anna's left?", "Th") in asked
    assert ("Which is card 1 in front of Ben, from Ben's left?", "8c") in asked
    assert (match.scores, match.fouls) == ({"Anna": 0, "Ben": 1}, [])
    match, asked = play()
    assert (match.scores, asked) == ({"Anna": 0, "Ben": 1}, [])


def test_a_correction_mends_what_was_learnt():
    play(slip="8s")
    assert kept() == {card[0] for card in Round().cards}


def test_a_damaged_file_is_named_and_left_as_it_is(tmp_path):
    (damaged := tmp_path / "learnt.deck").write_text("not a deck")
    match, asked = play()
    assert asked[0][0] == "own-deck.damaged" and match.scores["Ben"] == 1
    assert damaged.read_text() == "not a deck" and len(decks.paths()) == 2


def test_a_hand_whose_cards_overlap_is_not_asked_for_card_by_card():
    source = Round()
    source.cards[-3:] = [
        (name, 590 + 50 * at, 80 + 25 * at, 0.05 * at) for at, name in enumerate(HANDS[100])
    ]
    match, asked = play(source=source)
    assert not {answer for _, answer in asked} & set(HANDS[100])
    assert match.scores == {"Anna": 0, "Ben": 1} or not is_certain(unsure(match))


@pytest.mark.parametrize("slip", [["8s"], ["Kd", "undo"]])
def test_a_name_that_is_undone_or_given_twice_is_asked_for_again(slip):
    match, asked = play(first_words=slip)
    assert (match.scores, match.fouls) == ({"Anna": 0, "Ben": 1}, [])
    assert sorted(match.timeline.entries[0].event.cards) == sorted(MIDDLE)
    assert kept() == {card[0] for card in Round().cards}
    assert [answer for _, answer in asked].count("7h") == 1


def test_an_unlearnt_card_that_takes_the_place_of_a_learnt_one_is_asked_for():
    class Swap(Round):
        def frames(self):
            for at, frame in enumerate(super().frames()):
                if at == 25:
                    self.cards[1] = ("Qd", *self.cards[1][1:])
                    swapped = table(self.cards[:3], (1280, 720), 80)[0]
                if at < 25:
                    yield frame
                elif at < 60:
                    yield Frame.of_picture(frame.time, swapped + np.uint8(at % 2))

    match, asked = play(source=Swap())
    assert sorted(answer for _, answer in asked[:4]) == [*MIDDLE, "Qd"]
    assert "Qd for 8s" in str(match.timeline.entries[-1].event)
