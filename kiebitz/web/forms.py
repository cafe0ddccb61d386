"""Buttons as data. The browser asks for each pick in turn, and sends back a line of notation."""

from collections.abc import Iterable, Sequence

from kiebitz.web.wording import Json, wording
from referee import Match, Message
from referee.cards import SKAT_DECK, UNSEEN
from referee.kraak_de_code.code import LENGTH
from referee.niet_twijfelen.game import NietTwijfelen
from referee.number_deck import SHAPES
from referee.words import quoted


def button(label: str | Message, *line: str | Json, main: bool = False) -> Json:
    """`line` holds words as they stand, and picks that the player fills in."""
    label = wording(f"call.{label}") if isinstance(label, str) else label
    return {"label": label, "line": line, "isMain": main}


def _pick(kind: str, prompt: str, options: Iterable[object], **more: object) -> Json:
    return {"kind": kind, "prompt": wording(f"pick.{prompt}"), "options": list(options)} | more


def pick_cards(prompt: str, count: int, among: Iterable[str] = SKAT_DECK, **more: object) -> Json:
    return _pick("cards", prompt, among, count=count, **more)


def pick_number(prompt: str, among: Iterable[int], **more: object) -> Json:
    return _pick("numbers", prompt, sorted(among), **more)


def pick_word(prompt: str, options: Iterable[tuple[str, str | Message]]) -> Json:
    return _pick("words", prompt, ({"value": value, "label": label} for value, label in options))


def pick_player(prompt: str, names: Iterable[str]) -> Json:
    return pick_word(prompt, ((quoted(name), name) for name in names))


def pick_gap() -> Json:
    """Where a given card lies among the six of a code."""
    return _pick("gaps", "gap", range(LENGTH + 1))


def pick_verdict() -> Json:
    verdicts = ((f"verdict={word}", wording(f"call.{word}")) for word in ("truth", "bluff"))
    return pick_word("verdict", verdicts)


def _pick_answer() -> Json:
    hits = [(f"hit {n}", wording("call.hit", place=n)) for n in range(1, LENGTH + 1)]
    return pick_word("answer", [("miss", wording("call.miss")), *hits])


def _row_length(match: Match) -> int:
    game = match.timeline.game
    return len(game.hands[game.players[0]].shapes) if isinstance(game, NietTwijfelen) else LENGTH


def _line_for(verb: str, match: Match) -> Sequence[str | Json]:
    who, deck = pick_player("who", match.players), match.deck
    match verb:
        case "middle":
            return verb, pick_cards("middle", 3, unseen=UNSEEN)
        case "swap":
            given = pick_cards("given", 3, fewest=1, unseen=UNSEEN)
            return who, verb, given, "for", pick_cards("taken", 0, unseen=UNSEEN)
        case "show":
            return who, verb, pick_cards("hand", 3)
        case "join":
            return _pick("name", "newcomer", ()), "join after", pick_player("after", match.players)
        case "row":
            shapes = [shape for shape in SHAPES if shape in deck.values()]
            return who, verb, _pick("shapes", "row", shapes, count=_row_length(match))
        case "claim":
            return who, verb, pick_number("named", deck, unseen=UNSEEN)
        case "reveal":
            return verb, pick_number("revealed", deck)
        case "give":
            return who, verb, pick_number("gift", deck), "after", pick_gap()
        case "guess":
            return who, verb, pick_number("guessed", deck, unseen=UNSEEN), _pick_answer()
        case "dealer":
            return verb, who
        case "redeal":
            return (verb,)
    return who, verb


def every_move(match: Match) -> list[Json]:
    """Whatever can happen in this game, legal now or not."""
    names = {"dealer": "dealer" if match.game == "schnauz" else "opener"}
    verbs = match.timeline.game.verbs
    return [button(names.get(verb, verb), *_line_for(verb, match)) for verb in verbs]
