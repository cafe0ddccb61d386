"""What holds for every game, tried on random ones."""

from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from datasets.games import number_games, schnauz
from referee import InputError, Match, parse_record
from referee.games import GAMES
from referee.messages import LANGUAGES


def random_game(name, seed):
    rng, game = Random(seed), GAMES[name]
    rules = {rule: rng.choice(values[:4]) for rule, values in game.house_rules.items()}
    count = rng.randint(game.fewest_players, game.most_players)
    if name == "kraak-de-code":
        return number_games.kraak_de_code(rng, rules)
    return (schnauz.simulate if name == "schnauz" else number_games.niet_twijfelen)(
        rng, count, rules
    )


def state(match):
    return match.view, match.scores, match.winners, [match.possible(name) for name in match.players]


each_game = pytest.mark.parametrize("name", GAMES)
seeds = st.integers(0, 2**32)


@pytest.mark.parametrize("count", range(2, 10))
def test_whole_schnauz_matches(count):
    for seed in range(10):
        truth = schnauz.simulate(Random(seed), count, {})
        match = parse_record(truth.record)
        assert (match.fouls, match.scores, match.winners) == ([], truth.scores, truth.winners)


@each_game
@given(seeds)
def test_a_legal_game_has_no_foul_and_the_true_score(name, seed):
    truth = random_game(name, seed)
    match = parse_record(truth.record)
    assert (match.fouls, match.scores, match.winners) == ([], truth.scores, truth.winners)


@pytest.mark.parametrize("name", ["niet-twijfelen", "kraak-de-code"])
@given(seeds)
def test_the_true_cards_are_always_possible(name, seed):
    truth = random_game(name, seed)
    match = Match(name, truth.players, truth.rules)
    for line in truth.events:
        match.play(line)
        for player, row in truth.hidden.items():
            assert all(
                card in cards for card, cards in zip(row, match.possible(player), strict=True)
            )


@each_game
@given(seeds)
def test_a_refused_event_changes_nothing(name, seed):
    truth, rng = random_game(name, seed), Random(seed)
    match, refused = Match(name, truth.players, truth.rules), 0
    for line in truth.events:
        if match.objection(stray := rng.choice(truth.events)):
            assert not match.play(stray).accepted
            refused += 1
        assert match.play(line).accepted
    assert len(match.fouls) == refused
    assert state(match) == state(parse_record(truth.record))


@each_game
@given(seeds)
def test_any_untidy_game_reads_back_the_same(name, seed):
    truth, rng = random_game(name, seed), Random(seed)
    match = Match(name, truth.players, truth.rules)
    for line in truth.events[:80]:
        player, stray = rng.choice(truth.players), rng.choice(truth.events)
        earlier = rng.randint(1, len(match.lines))
        corrections = [
            "undo",
            f"drop {earlier}",
            f"fix {earlier} {stray}",
            f"insert {earlier} {stray}",
        ]
        untidy = [f"{player} {word}" for word in ("penalty", "fold", "leave", "join after Anna")]
        extra = rng.choice([*corrections, *untidy, f"dealer {player}", "redeal", *[stray] * 8])
        for text in [line, "allow", *([extra, "allow"] if rng.random() < 0.3 else [])]:
            try:
                ruling = match.play(text)
            except InputError:
                continue
            assert ruling.text(rng.choice(LANGUAGES)) and match.view.waiting.text()
    again = parse_record(match.record)
    assert (again.record, again.fouls, state(again)) == (match.record, match.fouls, state(match))


@each_game
@given(seeds)
def test_every_event_is_written_as_it_is_read(name, seed):
    truth = random_game(name, seed)
    assert [
        str(entry.event) for entry in parse_record(truth.record).timeline.entries
    ] == truth.events


@given(st.text(max_size=40))
def test_any_name_is_refused_or_survives_the_record(name):
    try:
        match = Match("schnauz", [name, "Somebody Else"])
    except InputError as error:
        assert "name" in str(error)
    else:
        assert parse_record(match.record).players == match.players
