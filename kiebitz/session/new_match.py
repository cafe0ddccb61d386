"""Start a match with the players, house rules and deck file that the user chose."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from referee import InputError, Match
from referee.deck_file import NUMBERS, PLAYING, DeckFile, read_deck_file
from referee.errors import TooFewCards
from referee.games import find_game


def open_deck(path: Path | None) -> DeckFile | None:
    """The names of the built-in decks need no file, since each game knows its own."""
    return None if path is None or str(path) in (PLAYING, NUMBERS) else read_deck_file(path)


def check_kind(deck: DeckFile | None, game: str) -> None:
    needed = find_game(game).deck_kind
    if deck and deck.kind != needed:
        raise InputError(f"{deck.path} is a {deck.kind} deck, and {game} needs a {needed} deck")


def new_match(
    game: str, players: Sequence[str], rules: Mapping[str, str], deck: DeckFile | None
) -> Match:
    check_kind(deck, game)
    try:
        return Match(game, players, rules, deck.numbers if deck else None)
    except TooFewCards as error:
        assert deck
        raise InputError(f"{deck.path}: line {deck.shapes_line}: {error}") from None
