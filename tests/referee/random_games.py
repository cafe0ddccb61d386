"""Random legal games under random house rules."""

from random import Random

import pytest

from datasets.games import number_games, schnauz
from referee.games import GAMES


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


each_game = pytest.mark.parametrize("name", list(GAMES))
