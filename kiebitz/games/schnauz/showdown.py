"""Score a round from the hands that were seen. Where they do not decide it, keep the rivals."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from kiebitz.decoding.costs import COSTS
from kiebitz.decoding.evidence import Evidence
from kiebitz.decoding.history import Doubt, Move
from kiebitz.games.schnauz.closing import closings
from kiebitz.games.schnauz.hands import (
    Hand,
    Shown,
    card_question,
    free_cards,
    possible_losers,
    readings,
)
from kiebitz.games.schnauz.memory import Memory, Round, Scored, game_of
from kiebitz.i18n.phrases import phrase
from referee import words
from referee.cards import UNSEEN
from referee.events import Lose, Show
from referee.schnauz.hands import BEST_SUM, BLITZ, value_of

NOBODY = "nobody"


@dataclass(frozen=True)
class _Ending:
    history: Round
    losers: tuple[str, ...]
    hands: dict[str, Hand]
    turns_on_knock: bool = False


def loser_question(history: Round) -> str:
    return f"loser {history.memory.moved:.0f}"


def _whole(hands: dict[str, Hand]) -> dict[str, float]:
    return {name: value_of(h.cards) for name, h in hands.items() if UNSEEN not in h.cards}


def _show(history: Round, hands: dict[str, Hand], time: float) -> Round:
    """A hand that contradicts the swaps is left out: the swaps may be what was misread."""
    values = _whole(hands)
    for player in sorted(values, key=lambda name: -values[name]):
        hand = hands[player]
        bearing = hand.shown.bearing if hand.shown else None
        move = Move(Show(player, hand.cards), time, bearing=bearing, proves=hand.proves)
        move = replace(move, is_inferred=not hand.shown)
        if game_of(history).round:
            history = history.play(move) or history
    return history


def _by_value(history: Round, values: dict[str, float]) -> tuple[str, ...]:
    game = game_of(history)
    assert game.round
    if BLITZ in values.values() and game.rules.get("blitz") != "lowest-loses":
        return tuple(name for name in game.still_in if values.get(name) != BLITZ)
    lowest = tuple(name for name, value in values.items() if value == min(values.values()))
    closer = game.round.closer
    return (closer,) if game.rules["tie"] == "knocker" and closer and closer in lowest else lowest


def _lose(history: Round, losers: tuple[str, ...], time: float) -> Round | None:
    return history.play(Move(Lose(losers), time, is_inferred=True))


def _endings(history: Round, hands: dict[str, Hand], time: float) -> Iterator[_Ending]:
    game = game_of(history)
    assert game.round
    values, before = _whole(hands), game.scores()
    values |= {name: value_of(cards) for name, cards in game.round.cards.shown.items()}
    is_at_once = game.rules["thirty-one"] == "at-once" and BEST_SUM in values.values()
    with_31 = [name for name, value in values.items() if value == BEST_SUM]
    is_cut_short = BLITZ in values.values() or is_at_once or not values
    closed = ([] if is_cut_short else closings(history, with_31, time)) or [history]
    is_whole = len(values) == len(game.round.playing) or (
        BLITZ in values.values() and game.rules.get("blitz") != "lowest-loses"
    )
    for at, each in enumerate(closed if game.rules["tie"] == "knocker" else closed[:1]):
        shown = _show(each, hands, time).charged(min(at, 2) * COSTS.silent_move)
        if not game_of(shown).round:
            losers = tuple(n for n, lost in shown.game.scores().items() if lost > before[n])
            yield _Ending(shown, losers, hands, at > 0)
            continue
        folded = tuple(game.round.folded)
        options = [folded or _by_value(each, values)] if is_whole or folded else []
        for losers in options or possible_losers(history, hands):
            # A hand that is thrown in has mostly lost.
            is_unlikely = len(hands) < len(game.round.playing) and losers[0] in hands
            if ended := _lose(shown, losers, time):
                yield _Ending(
                    ended.charged(COSTS.unlikely_silent_move * is_unlikely), losers, hands
                )


def _gist(history: Round, hands: dict[str, Hand]) -> tuple[object, ...]:
    blitzes = (name for name, value in _whole(hands).items() if value == BLITZ)
    return *possible_losers(history, hands), *blitzes


def _doubt(history: Round, endings: list[_Ending], time: float) -> Doubt:
    """One short question: which card, who knocked, or who lost."""
    best, now = endings[0], game_of(history).round
    assert now
    unread = [(name, hand) for name, hand in best.hands.items() if UNSEEN in hand.cards]
    likely = [player for ending in endings for player in ending.losers]
    choices = (*dict.fromkeys([*likely, *now.playing]), *([] if best.hands else [NOBODY]))
    fixes = tuple((name, Lose((name,))) for name in choices if name != NOBODY)
    if any(ending.turns_on_knock for ending in endings) and not unread:
        choices = tuple(dict.fromkeys(likely))
    is_told = isinstance(best.history.last and best.history.last.event, Lose)
    facts = phrase("ask.who-lost"), None, "players", choices, fixes if is_told else ()
    who_lost = Doubt(loser_question(history), time, *facts)
    is_all_shown = len(best.hands) == len(now.yet_to_show)
    if is_all_shown and len(unread) == 1 and unread[0][1].cards.count(UNSEEN) == 1:
        (player, hand), free = unread[0], free_cards(history, best.hands)
        beside = phrase("ask.beside", cards=hand.cards[:2])
        guesses = tuple(name for name, _ in hand.unread.odds if name in free) if hand.unread else ()
        key, message = card_question(history, player), phrase("ask.hand-card", beside=beside)
        track = hand.unread.track if hand.unread else None
        return Doubt(
            key, time, message, None, "card", guesses, fixes, track, patience=0.7, instead=who_lost
        )
    return who_lost


def _too_many_hands(history: Round, shown: list[Shown], time: float) -> list[Doubt]:
    now = game_of(history).round
    whole = sum(sum(slot.confidence > 0.9 for slot in hand.slots) == 3 for hand in shown)
    if not now or whole <= len(now.playing):
        return []
    remark = phrase("watch.more-hands", count=whole, players=now.playing)
    return [Doubt(f"hands {history.memory.began:.0f}", time, remark, has_no_rivals=True)]


def scored(history: Round, shown: list[Shown], seen: Evidence, cost: float) -> Iterator[Round]:
    """The history with its round ended, once for each set of losers that is plausible."""
    time = max((hand.since for hand in shown), default=seen.time)
    endings: dict[tuple[str, ...], _Ending] = {}
    tried = set()
    for more, hands in readings(history, shown, seen):
        # Of the readings that agree on the lowest hands, only the likeliest is played out.
        if (gist := _gist(history, hands)) in tried:
            continue
        tried.add(gist)
        for ending in _endings(history.charged(cost + more), hands, time):
            key = tuple(sorted(ending.losers))
            if key not in endings or ending.history.cost < endings[key].history.cost:
                endings[key] = ending
    ranked = sorted(endings.values(), key=lambda ending: ending.history.cost)
    if (answer := seen.answers.get(loser_question(history))) == NOBODY or not ranked:
        return
    if answer:
        losers = tuple(words.split(answer).words)
        fitting = [ending for ending in ranked if set(losers) <= set(ending.losers)][:1]
        told = _lose(history.charged(ranked[0].history.cost - history.cost), losers, time)
        ranked = fitting or ([_Ending(told, losers, {})] if told else [])
    doubt = _doubt(history, ranked, time) if len(ranked) > 1 else None
    # Only a player who goes out shows later who lost.
    lasts = len({tuple(game_of(ending.history).still_in) for ending in ranked}) == 1
    known = history.memory.known | {slot.track for look in seen.places for slot in look.slots}
    extra = _too_many_hands(history, shown, time)
    for ending in ranked:
        ended = ending.history
        doubts = (*([replace(doubt, assumed=ending.losers, lasts=lasts)] if doubt else []), *extra)
        if doubts and ended.last:
            ended = ended.retold({0: [replace(ended.last, doubts=doubts)]}) or ended
        was = Scored(history, ended.cost - history.cost, signature(shown))
        yield ended.noting(**vars(Memory((), known, time, time, was)))


def signature(shown: list[Shown]) -> list[list[tuple[str, bool]]]:
    return sorted(sorted((s.name, s.confidence > 0.8) for s in hand.slots) for hand in shown)
