"""The games by name."""

import re

from referee.errors import unknown
from referee.game import Game
from referee.kraak_de_code.game import KraakDeCode
from referee.niet_twijfelen.game import NietTwijfelen
from referee.schnauz.game import Schnauz

GAMES: dict[str, type[Game]] = {game.name: game for game in (Schnauz, NietTwijfelen, KraakDeCode)}


def find_game(name: str) -> type[Game]:
    if game := GAMES.get(re.sub(r"[\s_\-\u2010-\u2015]+", "-", name.strip().casefold())):
        return game
    raise unknown("game", name, GAMES)
