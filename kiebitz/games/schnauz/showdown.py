"""What a hand on the table is, and who loses where some cards are not known."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import permutations
from random import Random

from kiebitz.decoding.table_model import Filled, Sight, names
from referee.cards import UNSEEN
from referee.events import Lose, Show
from referee.schnauz.game import Schnauz
from referee.schnauz.hands import BLITZ, strength
from referee.schnauz.round import is_blitz

Hands = tuple[tuple[str, tuple[str, ...]], ...]
_DEALS_TRIED = 200
# Whoever throws a hand in has mostly seen that it loses.
_BY_THE_CARDS, _BY_THROWING_IN, _BY_ERROR = 0.4, 0.5, 0.1
_strength = lru_cache(maxsize=20_000)(strength)


def _completed(game: Schnauz, player: str, cards: tuple[str, ...]) -> tuple[str, ...]:
    """The cards that are known, with those that the swaps give away."""
    known = [card for card in cards if card != UNSEEN]
    held = game.round.cards.held_by(player) if game.round else []
    both = list(dict.fromkeys(known + held))
    return tuple(both if len(both) <= 3 else known)


def _needs_knocker(game: Schnauz, show: Show) -> bool:
    """Whether this last hand makes a tie that the knocker loses, and nobody heard the knock."""
    now = game.round
    if not now or now.rules["tie"] != "knocker" or now.closed_on or len(now.yet_to_show) > 1:
        return False
    hands = [*now.counted.values(), show.cards]
    values = sorted(strength(hand, now.rules["triples"] == "ranked") for hand in hands)
    return values[0] == values[1]


def shown(game: Schnauz, player: str, sight: Sight, is_due: bool) -> Iterator[Filled]:
    """The notation has no line for a hand that is known only in part."""
    hand = _completed(game, player, cards := names(sight.laid))
    held = game.round.cards.held_by(player) if game.round else []
    foretold, show = len(set(cards) & set(held)), Show(player, hand)
    if is_blitz(show) != is_due:
        is_whole = len(hand) == 3 and not _needs_knocker(game, show)
        lacking = 0 if is_whole else len(set(held) - set(hand))
        laid = {player, *(card.zone.owner for card in sight.table)}
        is_last = bool(game.round and laid.issuperset(game.round.playing))
        yield Filled((show,) if is_whole else (), min(1, lacking), foretold, is_last_hand=is_last)


def _deals(hands: Hands, stock: tuple[str, ...]) -> Iterator[dict[str, tuple[str, ...]]]:
    lacking, rng = sum(3 - len(hand) for _, hand in hands), Random(0)
    draws = (rng.sample(stock, lacking) for _ in range(_DEALS_TRIED))
    for drawn in map(iter, permutations(stock, lacking) if lacking <= 1 else draws):
        yield {name: (*hand, *(next(drawn) for _ in range(3 - len(hand)))) for name, hand in hands}


@lru_cache(maxsize=256)
def _chances(
    hands: Hands, stock: tuple[str, ...], is_ranked: bool, has_blitz: bool, knocker_loses: bool
) -> dict[tuple[str, ...], float]:
    found = Counter[tuple[str, ...]]()
    for deal in _deals(hands, stock):
        values = {name: _strength(hand, is_ranked) for name, hand in deal.items()}
        lowest, is_over = min(values.values()), has_blitz and max(values.values())[0] == BLITZ
        losers = [n for n, v in values.items() if (v[0] < BLITZ if is_over else v == lowest)]
        found[tuple(losers)] += 1
        found.update((name,) for name in losers if knocker_loses and losers[1:] and not is_over)
    return {losers: times / found.total() for losers, times in found.items()}


def losers(game: Schnauz, sight: Sight) -> Iterator[Filled]:
    """Each way in which the round may have ended, with these cards on the table."""
    table = sight.table
    laid = {card.zone.owner: names(c for c in table if c.zone == card.zone) for card in table}
    is_gathered = all(card.left is not None for card in table if not card.zone.owner)
    laid.pop("", None)
    # One hand decides no round, but a round is over once its middle is gathered.
    if not ((now := game.round) and (len(laid) + sight.is_last > 1 or is_gathered)):
        return
    hands = tuple(
        (name, now.cards.shown.get(name) or _completed(game, name, laid.get(name, ())))
        for name in now.playing
    )
    elsewhere = {*now.cards.middle, *now.cards.discarded, *(c for _, hand in hands for c in hand)}
    stock = tuple(card for card in game.deck_cards if card not in elsewhere)
    is_deck = all(card in game.deck_cards for _, hand in hands for card in hand)
    if len(stock) < sum(3 - len(hand) for _, hand in hands) or not is_deck:
        hands, stock = tuple((name, ()) for name, _ in hands), game.deck_cards
    rules = game.rules["triples"] == "ranked", game.rules["blitz"] == "others-lose"
    chances = Counter(_chances(hands, stock, *rules, game.rules["tie"] == "knocker"))
    if unshown := [name for name, hand in hands if name not in laid and len(hand) < 3]:
        chances = Counter({lost: share * _BY_THE_CARDS for lost, share in chances.items()})
        chances.update({(name,): _BY_THROWING_IN / len(unshown) for name in unshown})
        chances.update({(name,): _BY_ERROR / len(hands) for name, _ in hands})
    # Hands that are gathered unshown are gathered together, however many they are.
    count = min(2, sum(name not in laid for name in now.playing))
    for lost, chance in [(tuple(now.folded), 1.0)] if now.folded else chances.items():
        yield Filled((Lose(lost),), unshown=count, chance=chance)
