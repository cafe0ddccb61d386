import pytest

from benchmarks.soak_verdict import Game, Memory, Mishap, Score, verdict

RIGHT, OTHER = {"Anna": 1, "Ben": 0}, {"Anna": 0, "Ben": 1}
GOOD = {
    "mishaps": [Mishap("mute", ["phone-interrupted"], 20, 26)],
    "told": [(23, "phone-interrupted")],
    "pictures": [*range(20), *range(28, 60)],
    "scores": [Score(RIGHT, True), Score(OTHER, False)],
    "memory": [Memory(100, 50, 0), *(Memory(300, 200, at) for at in range(1, 8))],
}


def failures(mishaps, told, pictures, scores, memory):
    games = [Game(scores[0], told, pictures), Game(scores[1], [], [])]
    checks = verdict(["mute"], mishaps, games, Score(RIGHT, True), memory)
    return [check.text for check in checks if not check.is_fine]


def test_a_good_evening_passes():
    assert failures(**GOOD) == []


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"mishaps": [], "told": []}, "too short"),
        ({"told": []}, "else nothing"),
        ({"told": [(23, "phone-away")]}, "else phone-away"),
        ({"told": [*GOOD["told"], (50, "turned")]}, "'turned': 1"),
        ({"pictures": [27, *range(45, 60)]}, "within 20.0 s"),
        ({"scores": [Score(RIGHT, True), Score(OTHER, True)]}, "1 different and certain"),
        ({"scores": [Score(OTHER, False)] * 2}, "0 of 2 games"),
        ({"memory": [Memory(300 + 20 * at, 200, at) for at in range(8)]}, "of Kiebitz"),
        ({"memory": [Memory(300, 200 + 20 * at, at) for at in range(8)]}, "of the browser"),
    ],
)
def test_each_fault_fails_it(change, words):
    [failure] = failures(**GOOD | change)
    assert words in failure


@pytest.mark.parametrize(("growth", "count"), [(0, 0), (20, 1)])
def test_reloads_hide_no_growth(growth, count):
    reloads = [Mishap("reload", [], at, at + 6) for at in range(600, 4800, 600)]
    memory = [Memory(300, 700 + growth * (at % 600) / 60, at) for at in range(0, 4800, 10)]
    found = failures(**GOOD | {"mishaps": [*GOOD["mishaps"], *reloads], "memory": memory})
    assert ["between reloads: +20.0 MB" in one for one in found] == [True] * count
