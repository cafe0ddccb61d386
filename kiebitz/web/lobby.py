"""What the start page shows: the games on offer, the last choices, past games and standings."""

import hashlib
import os
from dataclasses import asdict
from pathlib import Path

from kiebitz.storage import archive
from kiebitz.web import choices
from kiebitz.web.refusals import Refusal
from kiebitz.web.wording import Json, wording
from referee import InputError
from referee.game import Game
from referee.games import GAMES

_MOST_LISTED = 100


def _house_rule(name: str, values: tuple[str, ...]) -> Json:
    is_count = values[0].isdecimal()
    options = [
        {"value": value, "label": value if is_count else wording(f"rule.{name}-{value}")}
        for value in (sorted(values, key=int) if is_count else values)
    ]
    return {"name": name, "label": wording(f"rule.{name}"), "usual": values[0], "options": options}


def _game(game: type[Game]) -> Json:
    return {
        "name": game.name,
        "title": wording(f"game.{game.name}"),
        "about": wording(f"game.{game.name}-about"),
        "fewest": game.fewest_players,
        "most": game.most_players,
        "rules": [_house_rule(*rule) for rule in game.house_rules.items()],
    }


def _key(path: Path) -> str:
    """Pages name a record by this, so that no request can point at another file."""
    return hashlib.sha256(os.fsencode(path)).hexdigest()[:16]


def _past_game(game: archive.PastGame) -> Json:
    match = game.match
    return {
        "key": _key(game.path),
        "title": wording(f"game.{match.game}"),
        "started": game.started[:16],
        "winners": match.winners,
        "standings": list(match.view.standings.items()),
    }


def _can_listen() -> bool:
    try:
        from kiebitz.audio import listening

        listening.check_ready()
    except (ImportError, InputError):
        return False
    return True


def start_page(language: str) -> Json:
    past = archive.past_games(lambda _: None)
    return {
        "games": [_game(game) for game in GAMES.values()],
        "choices": asdict(choices.remembered(language)),
        "cameras": list(choices.cameras().items()),
        "canListen": _can_listen(),
        "past": [_past_game(game) for game in reversed(past[-_MOST_LISTED:])],
        "standings": [asdict(standing) for standing in archive.standings(past)],
    }


def record_named(key: str) -> Path:
    for game in archive.past_games(lambda _: None):
        if _key(game.path) == key:
            return game.path
    raise Refusal(404, "not-found")
