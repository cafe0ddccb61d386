"""The buttons for what is legal now, judged from public knowledge alone."""

from collections.abc import Iterator

from kiebitz.web.forms import button, pick_cards, pick_gap, pick_number, pick_player, pick_verdict
from kiebitz.web.wording import Json, wording
from referee import Match
from referee.cards import SKAT_DECK, UNSEEN
from referee.events import Call
from referee.kraak_de_code.game import KraakDeCode
from referee.niet_twijfelen.game import NietTwijfelen
from referee.number_deck import numbers_of
from referee.schnauz.game import Schnauz
from referee.schnauz.round import Phase, Round
from referee.words import quoted


def _swaps(player: str, middle: list[str], lying: list[str]) -> Iterator[Json]:
    who = quoted(player)
    one, three = (pick_cards("given", n, gone=lying, unseen=UNSEEN) for n in (1, 3))
    taken = pick_cards("taken", 1, middle, first=True)
    yield button("swap-one", who, "swap", one, "for", taken)
    yield button("swap-three", who, "swap", three, "for", *middle)


def _schnauz_call(game: Schnauz, now: Round) -> Iterator[Json]:
    """Not only the player in turn may say it. In Schnauz the referee knows no hidden card."""
    callers = [name for name in now.playing if not game.objection(Call(name, "schnauz"))]
    if callers:
        who = pick_player("who", callers) if callers[1:] else quoted(callers[0])
        yield button("schnauz", who, "schnauz", main=True)


def _schnauz(game: Schnauz, has_camera: bool) -> Iterator[Json]:
    if not (now := game.round):
        yield button("middle", "middle", pick_cards("middle", 3), main=not has_camera)
        return
    lying = [*now.cards.middle, *(card for hand in now.cards.shown.values() for card in hand)]
    yield from _schnauz_call(game, now)
    if now.turn:
        yield from _swaps(now.turn, now.cards.middle, lying)
    if now.phase is Phase.ALL_PASSED or now.may_replace_789:
        cards = pick_cards("middle", 3, gone=lying)
        yield button("middle", "middle", cards, main=not has_camera)
    if now.phase is Phase.SHOWDOWN:
        for name in now.yet_to_show:
            label, hand = wording("call.shows", player=name), pick_cards("hand", 3, gone=lying)
            yield button(label, quoted(name), "show", hand, main=not has_camera)
    elif len(aces := [card for card in SKAT_DECK if card[0] == "A" and card not in lying]) >= 3:
        yield button("blitz", pick_player("who", now.playing), "show", pick_cards("hand", 3, aces))


def _niet_twijfelen(game: NietTwijfelen, has_camera: bool) -> Iterator[Json]:
    if not game.doubter:
        return
    card = pick_number("revealed", numbers_of(game.deck, game.shape))
    verdict = [pick_verdict()] if game.pile[-1].named is None else []
    yield button("reveal", "reveal", card, *verdict, main=not has_camera)


def _kraak_de_code(game: KraakDeCode, has_camera: bool) -> Iterator[Json]:
    if "exchange" in game.view().calls:
        lying = [card for code in game.codes.values() for card in code.layout()]
        gift = pick_number("gift", (number for number in game.deck if number not in lying))
        line = quoted(game.turn), "give", gift, "after", pick_gap()
        yield button("give", *line, main=not has_camera)
    if game.rules["hints"] == "yes":
        yield button("hint", "hint")


def calls(match: Match, has_camera: bool) -> list[Json]:
    """A call goes without a name, so that a camera may allow for silent passes before it."""
    if match.finished:
        return []
    game = match.timeline.game
    found = [button(word, word, main=True) for word in match.view.calls if word != "schnauz"]
    if isinstance(game, Schnauz):
        found += _schnauz(game, has_camera)
    elif isinstance(game, NietTwijfelen):
        found += _niet_twijfelen(game, has_camera)
    elif isinstance(game, KraakDeCode):
        found = [*_kraak_de_code(game, has_camera), *found]
    return sorted(found, key=lambda call: not call["isMain"])


def _unheard_number(game: NietTwijfelen) -> Json:
    """The camera saw the card land, so the turn has moved on before its number is tapped."""
    play, is_free = game.pile[-1], game.rules["claims"] == "free"
    floor = -1 if is_free or play.standing is None else play.standing
    options = sorted(n for n in numbers_of(game.deck, None if is_free else game.shape) if n > floor)
    prompt = wording("pick.unheard", player=play.player)
    return {"verb": "claim", "prompt": prompt, "options": options}


def numbers(match: Match, has_camera: bool) -> Json | None:
    game = match.timeline.game
    if has_camera and isinstance(game, NietTwijfelen) and game.pile and game.pile[-1].named is None:
        return _unheard_number(game)
    if not (nameable := match.view.numbers):
        return None
    verb, prompt = ("guess", "guessed") if match.game == "kraak-de-code" else ("claim", "named")
    return {"verb": verb, "prompt": wording(f"pick.{prompt}"), "options": nameable}
