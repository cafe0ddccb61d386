"""The games by name."""

import re

from referee import messages
from referee.errors import unknown
from referee.game import Game
from referee.kraak_de_code.game import KraakDeCode
from referee.niet_twijfelen.game import NietTwijfelen
from referee.schnauz.game import Schnauz

GAMES: dict[str, type[Game]] = {}


def register(game: type[Game]) -> None:
    """Make a game known by its name, with its verbs and its messages."""
    GAMES[game.name] = game
    if game.catalogues:
        messages.GAME_CATALOGUES[game.name] = game.catalogues


def unregister(game: type[Game]) -> None:
    del GAMES[game.name]
    messages.GAME_CATALOGUES.pop(game.name, None)


def find_game(name: str) -> type[Game]:
    wanted = re.sub(r"[\s_\-\u2010-\u2015]+", "-", name.strip().casefold())
    for game in GAMES.values():
        if wanted in (game.name, *game.other_names):
            return game
    raise unknown("game", name, GAMES)


register(Schnauz)
register(NietTwijfelen)
register(KraakDeCode)
