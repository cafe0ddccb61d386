"""What holds for every game, tried on random ones."""

from copy import deepcopy
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from datasets.games import schnauz
from referee import InputError, Match, parse_record
from referee.copying import is_same
from referee.events import Call, Guess, Row, Show, Swap, players_of
from referee.messages import LANGUAGES
from tests.referee.random_games import each_game, random_game, state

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


@each_game
@pytest.mark.parametrize("seed", range(4))
def test_the_listed_moves_hold_each_true_one_and_a_copy_plays_apart(name, seed):
    truth = random_game(name, seed)
    match = Match(name, truth.players, truth.rules)
    for entry in parse_record(truth.record).timeline.entries[:150]:
        event, game = entry.event, match.timeline.game
        moves, before = game.legal_moves(), deepcopy(game)
        if isinstance(event, Call | Guess):
            assert event in moves
        elif not isinstance(event, Row | Show):
            assert (type(event), players_of(event)) in {(type(m), players_of(m)) for m in moves}
        assert not any(game.objection(move) for move in moves if isinstance(move, Call | Swap))
        game.copy().apply(event, 1)
        assert is_same(game, before)
        match.play(event, 1.26, {"source": "test", "picture": "a b.jpg"})
    assert state(parse_record(match.record)) == state(match)
    assert parse_record(match.record).timeline.last.notes["picture"] == "a b.jpg"
