"""What the listener makes of sounds whose chances are given, so no model is needed."""

from contextlib import closing

import pytest

from datasets.sounds.tracks import timed_calls
from kiebitz.audio.listening.ear import Heard
from kiebitz.audio.listening.listener import Listener
from kiebitz.cli.setups import DEMO
from kiebitz.session.announcer import Sitting
from kiebitz.session.questions import a_number
from kiebitz.session.running_game import RunningGame
from referee import Match, Message, read_record
from vision.sources.source import open_video

MIDDLE = "middle 7h 8s Kd"
pytestmark = pytest.mark.usefixtures("english_needs_no_confirming")


class Camera:
    """Stands in for a watcher, and notes the calls that reach it."""

    def __init__(self):
        self.played_at, self.heard = None, []

    def hear(self, call, time, source):
        self.heard.append(call.number or call.word)

    def table(self):
        return None

    waiting = table


class Game(RunningGame):
    now = 100.0

    def __init__(self, game, *lines, language="en", camera=False, is_live=True):
        super().__init__(Sitting(Match(game, ["Anna", "Ben"]), language), pytest.fail)
        self.match, self.watcher = self.sitting.match, Camera() if camera else None
        self.listener = Listener(self, is_live, pytest.fail)
        self.see(*lines)
        self._known = len(self.match.lines)

    def see(self, *lines):
        self.sitting.enter(*(f"@{self.now} {line}" for line in lines))

    def say(self, chances, after=3.0, is_rap=False):
        self.now += after
        chances = {chances: 0.9} if isinstance(chances, str) else chances
        self.listener.attend([Heard(self.now - 0.8, self.now - 0.4, chances, is_rap)])

    def wait(self, seconds):
        self.now += seconds
        self.listener.attend([])

    def moves(self):
        return [" ".join(line.split()[1:-1]) for line in self.match.lines[self._known :]]

    def question(self):
        return self.questions.open and self.questions.open.message.text(self.sitting.language)


def test_a_sure_call_is_a_move_marked_as_heard_and_can_be_undone():
    game = Game("schnauz", MIDDLE)
    game.say("pass")
    assert game.match.lines[-1] == "@102.6 Anna pass source=heard"
    game.enter("undo")
    assert game.match.view.turn == "Anna"


@pytest.mark.parametrize("talk", [{"pass": 0.001}, {}, "31", "doubt", "yes"])
def test_talk_makes_no_move_and_no_question(talk):
    game = Game("schnauz", MIDDLE)
    game.say(talk)
    assert (game.moves(), game.question()) == ([], None)


@pytest.mark.parametrize(
    ("answer", "moves"), [("yes", ["Anna knock"]), ("knock", ["Anna knock"]), ("no", [])]
)
def test_an_unsure_call_is_a_question_that_a_voice_can_answer(answer, moves):
    game = Game("schnauz", MIDDLE)
    game.say({"knock": 0.3, "pass": 0.2})
    assert (game.moves(), game.question()) == ([], "Did I hear a knock? Yes or no?")
    game.say(answer)
    assert (game.moves(), game.question()) == (moves, None)


def test_a_yes_after_the_next_move_does_nothing():
    game = Game("schnauz", MIDDLE)
    game.say({"knock": 0.3, "pass": 0.2})
    game.see("Anna pass")
    game.enter("yes")
    assert game.match.lines[-1].endswith("Anna pass")


def test_an_unanswered_question_ends_as_unsure():
    game = Game("schnauz", MIDDLE)
    game.say({"knock": 0.3, "pass": 0.2})
    game.wait(20)
    assert (game.moves(), game.question(), len(game.sitting.doubts)) == ([], None, 1)


@pytest.mark.parametrize("language", ["de", "nl"])
def test_every_spoken_call_is_confirmed_in_german_and_dutch(language):
    game = Game("schnauz", MIDDLE, language=language)
    game.say("pass")
    assert game.moves() == []
    game.say("yes")
    game.say("knock", is_rap=True)
    assert game.moves() == ["Anna pass", "Ben knock"]


def test_a_video_cannot_confirm_so_its_calls_are_listed_as_unsure():
    game = Game("schnauz", MIDDLE, language="de", is_live=False)
    game.say("pass")
    game.say({"knock": 0.3, "pass": 0.2})
    game.say("yes")
    assert game.moves() == ["Anna pass"]
    assert "nicht bestätigt" in game.sitting.doubts[0][1].text("de")


def test_knocking_and_saying_so_is_one_move():
    game = Game("schnauz", MIDDLE)
    game.say("knock", is_rap=True)
    game.say("schnauz", after=1)
    game.say("knock", after=5, is_rap=True)
    assert (game.moves(), game.question()) == (["Anna knock"], None)


def test_an_illegal_word_is_asked_before_it_is_a_foul():
    game = Game("schnauz", MIDDLE, "Anna knock")
    game.say("knock")
    assert not game.match.fouls
    game.say("yes")
    assert game.match.fouls[0].player == "Ben"


def test_nothing_counts_in_a_pause():
    game = Game("schnauz", MIDDLE)
    game.is_paused = True
    game.say("pass")
    assert game.moves() == []


def test_a_number_counts_only_beside_a_card():
    game = Game("niet-twijfelen", "Anna claim 35", camera=True)
    game.say("38")
    game.wait(4)
    game.watcher.played_at = game.now
    game.wait(1)
    assert (game.watcher.heard, game.question()) == ([], None)
    game.say("39", after=0.5)
    game.say("46", after=0.9)
    assert game.watcher.heard == [39]


@pytest.mark.parametrize("number", ["38", "20", "70"])
def test_a_number_said_before_its_card_waits_and_stays_as_said(number):
    game = Game("niet-twijfelen", "Anna claim 35", camera=True)
    game.say({number: 0.9, "39": 0.005})
    game.wait(1)
    game.see("Ben claim ?")
    game.wait(0.1)
    assert game.watcher.heard == [int(number)]


def test_reading_out_a_turned_card_is_no_claim():
    game = Game("niet-twijfelen", "Anna claim 35", camera=True)
    game.watcher.played_at = game.now + 3
    game.say("14")
    game.see("Ben doubt", "reveal 14")
    game.watcher.played_at = game.now + 1
    game.say("14", after=1)
    game.wait(5)
    assert (game.watcher.heard, game.question()) == ([], None)


def test_without_a_camera_no_card_vouches_for_a_number():
    game = Game("niet-twijfelen", "Anna claim 35")
    game.say("20")
    assert game.question() == "Did I hear 20? Yes or no?"
    game.say("yes")
    assert game.match.fouls[0].player == "Ben"


def test_a_guess_follows_the_given_card_and_a_second_one_is_asked():
    game = Game("kraak-de-code", camera=True)
    game.say("17")
    game.wait(5)
    game.see("Anna give 15 after 2")
    game.watcher.played_at = game.now
    game.say("15", after=1)
    game.say("19", after=2)
    game.wait(4)
    assert game.question() is None
    game.say("23")
    game.wait(4)
    assert (game.watcher.heard, game.question()) == ([19], "Did I hear 23? Yes or no?")


def test_another_question_is_answered_by_voice_and_never_pushed_out():
    game, answers = Game("niet-twijfelen", "Anna claim 35"), []
    game.questions.ask(Message("waiting.reveal"), a_number([]), answers.append, game.now, 60)
    game.say({"doubt": 0.3, "pass": 0.2})
    assert answers == []
    game.say("14")
    assert (answers, game.moves()) == ([14], [])


def test_the_guesses_of_a_whole_game_reach_the_real_watcher():
    truth = read_record(DEMO / "kraak-de-code.txt")
    calls = timed_calls((DEMO / "kraak-de-code.calls.txt").read_text().splitlines())
    running = RunningGame(Sitting(Match(truth.game, truth.players, truth.rules)), pytest.fail)
    listener, said = Listener(running, False, pytest.fail), [call for _, call in calls]

    def attend():
        time, call = calls[0] if calls else (1e9, "")
        is_over = running.now > time + 1.1
        listener.attend([Heard(time, time + 0.7, {call: 0.9})] if is_over and calls.pop(0) else [])
        return True

    with closing(open_video(DEMO / "kraak-de-code.mp4")) as source:
        running.watch(source, attend)
    match = running.sitting.match
    events = [str(entry.event).split() for entry in match.timeline.entries if not entry.dropped]
    guessed = [event[2] for event in events if event[1] == "guess" and event[2] != "?"]
    assert guessed == [call for call in said if call.isdecimal()]
    assert (match.scores, match.fouls) == (truth.scores, [])


def test_as_shipped_english_is_confirmed_too(monkeypatch):
    monkeypatch.undo()
    game = Game("schnauz", MIDDLE)
    game.say("knock")
    assert game.moves() == []
    game.say("yes")
    assert game.moves() == ["Anna knock"]
