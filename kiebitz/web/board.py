"""The scoreboard and the open cards, in each game's own terms and from public knowledge alone."""

from kiebitz.web.wording import Json, wording
from referee import Match
from referee.kraak_de_code.game import KraakDeCode
from referee.niet_twijfelen.game import NietTwijfelen
from referee.schnauz.game import Schnauz


def _own_terms(match: Match, name: str) -> Json:
    game = match.timeline.game
    if isinstance(game, Schnauz):
        lives = int(game.rules["lives"])
        return {
            "stage": match.view.standings[name].key.removeprefix("stage."),
            "lives": lives,
            "left": max(0, lives - game.lost[name]),
            "isOut": name not in game.still_in,
        }
    if isinstance(game, NietTwijfelen):
        detail = wording("name.in-row", count=game.hands[name].size)
        return {"points": match.scores[name], "detail": detail}
    return {"points": match.scores[name]}


def scoreboard(match: Match) -> list[Json]:
    view = match.view
    return [
        {"name": name, "standing": standing, "isDue": name == view.turn}
        | {"hasWon": name in match.winners}
        | _own_terms(match, name)
        for name, standing in view.standings.items()
    ]


def _code(game: KraakDeCode, owner: str) -> Json:
    code = game.codes[owner]
    cards = [
        {"number": card, "isGiven": card not in code.opened.values()}
        if isinstance(card, int)
        else {"back": card}
        for card in code.layout()
    ]
    return {"owner": owner, "cards": cards}


def open_cards(match: Match) -> Json:
    game = match.timeline.game
    if isinstance(game, Schnauz):
        now = game.round
        shown = list(now.cards.shown.items()) if now else []
        return {"middle": list(now.cards.middle) if now else [], "shown": shown}
    if isinstance(game, NietTwijfelen):
        named = game.pile[-1].named if game.pile else None
        return {"pile": {"count": len(game.pile), "shape": game.shape, "named": named}}
    assert isinstance(game, KraakDeCode)
    return {"codes": [_code(game, owner) for owner in game.players]}
