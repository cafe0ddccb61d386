"""How a pile ends: its top card is turned, or it goes back in the box."""

from collections.abc import Iterator
from dataclasses import replace

from kiebitz.decoding.costs import COSTS
from kiebitz.decoding.evidence import Evidence
from kiebitz.decoding.history import Doubt, Move
from kiebitz.decoding.observations import HEARD, MIDDLE, Slot
from kiebitz.decoding.table_model import CAMERA_LAG, silently
from kiebitz.games.niet_twijfelen import numbers
from kiebitz.games.niet_twijfelen.memory import Story, game_of
from kiebitz.i18n.phrases import phrase
from referee.events import Call, Claim, Reveal
from referee.number_deck import numbers_of

# In seconds: a number may still come this long after its card, and a face must lie this long.
_NUMBER_MAY_COME, _FLEETING = 3.5, 0.9
# Whose hand takes the pile mostly says who doubted, within this time.
_TAKEN_WITHIN = 7.0
_BLUFF, _TRUTH = "bluff", "truth"


def can_go_higher(history: Story) -> bool:
    game = game_of(history)
    standing = max((play.named or 0 for play in game.pile), default=0)
    return max(numbers_of(game.deck, game.shape)) > standing


def pass_cost(history: Story) -> float:
    """Of a silent pass by the player in turn. The rules know only as much as was called."""
    game = game_of(history)
    row = history.memory.rows[game.players.index(game.turn)] or ()
    can_play = game.shape in row and can_go_higher(history)
    return COSTS.unlikely_silent_move if can_play else COSTS.silent_move / 4


def _passed(history: Story, time: float) -> Story | None:
    passed = history.play(silently(Call(game_of(history).turn, "pass"), time))
    return passed and passed.charged(pass_cost(history))


def boxed(history: Story, time: float) -> Story | None:
    passed: Story | None = history
    while passed and game_of(passed).pile:
        passed = _passed(passed, time)
    return passed and passed.noting(began=time, collector=None)


def cards_on(history: Story, seen: Evidence) -> list[Slot]:
    """What has come to lie in the middle since the pile was opened, and still does."""
    return [slot for slot in seen.middle.slots if slot.since >= history.memory.began - 0.5]


def unplayed(history: Story, seen: Evidence) -> list[Slot]:
    """Backs that came to the middle, and that no move accounts for."""
    memory, slots = history.memory, (*(g.slot for g in seen.left(MIDDLE)), *seen.middle.slots)
    oldest = max(memory.played - 2 * CAMERA_LAG, memory.began)
    return [
        s for s in slots if s.since > oldest and not s.is_face_up and s.track not in memory.known
    ]


def is_cleared(history: Story, seen: Evidence) -> bool:
    """The pile was seen, and since its last card the middle has been bare for a moment."""
    memory, lying = history.memory, cards_on(history, seen)
    first = min((slot.since for slot in lying), default=seen.time + _FLEETING)
    gone = (g for g in seen.left(MIDDLE) if memory.began - 0.5 <= g.slot.since < first)
    return memory.played < max((g.time for g in gone), default=-1) < first - _FLEETING / 2


def turned_cards(history: Story, seen: Evidence) -> list[Slot]:
    lay = [gone.slot for gone in seen.left(MIDDLE) if gone.time - gone.slot.since > _FLEETING]
    slots = *lay, *seen.middle.slots
    last_back = max((slot.since for slot in slots if not slot.is_face_up), default=-1)
    return [
        slot
        for slot in slots
        if slot.is_face_up
        # No back comes to lie on a card that was really turned.
        and (is_read(slot) or slot.since > last_back + _FLEETING)
        and slot.track not in history.memory.known
        and slot.since > history.memory.played - 0.5
    ]


def is_read(slot: Slot | None) -> bool:
    """A blurred back, or a gap between two, can pass for a face that cannot be read."""
    return slot is not None and slot.confidence > 0.5


def _doubters(history: Story, time: float, seen: Evidence, key: str) -> Iterator[tuple[Story, str]]:
    """The history with each player who may have doubted, and that player."""
    game = game_of(history)
    if game.doubter:
        yield history, game.doubter
        return
    owner, movers = (
        game.pile[-1].player,
        seen.movers(game.players, time, history.memory.played + 0.3),
    )
    due: Story | None = history
    while due and game_of(due).pile and (player := game_of(due).turn) != owner:
        doubt = Move(Call(player, "doubt", is_inferred=True), time, is_inferred=True)
        if seen.answers.get(key, player) == player and (doubted := due.play(doubt)):
            # Its owner turns a card over about as often as its doubter does.
            yield doubted.charged(min(movers[player][0], movers[owner][0] + COSTS.move)), player
        due = _passed(due, time)


def _with_answer(history: Story, answer: str | None) -> Story:
    for back, (move, _) in enumerate(history.backwards()):
        if answer and isinstance(move.event, Claim):
            return numbers.named(history, back, move, int(answer), False) or history
        if not answer:
            break
    return history


def _verdicts(history: Story, card: int | None, answer: str | None) -> list[str | None]:
    """Those that the numbers leave possible; None where the rules decide it by themselves."""
    game = game_of(history)
    named = game.pile[-1].named
    if card is not None and named is not None:
        return [None]
    if answer in ("yes", "no"):
        return [_BLUFF if answer == "yes" else _TRUTH]
    if card is not None and answer:
        return [_TRUTH if int(answer) == card else _BLUFF]
    earlier = max((play.named or 0 for play in game.pile[:-1]), default=0)
    if card is not None and card <= earlier and game.rules["claims"] == "rising":
        return [_BLUFF]
    return [_TRUTH, _BLUFF]


def _cards(history: Story, slot: Slot | None) -> list[tuple[int | None, float]]:
    """What the turned card may be, with the cost of each."""
    if slot is None:
        return [(None, 0)]
    deck = history.game.deck
    read = [(int(n), p) for n, p in slot.odds[:2] if n.isdecimal() and int(n) in deck and p > 0.1]
    is_sure = bool(read) and read[0][1] > 0.9
    unread = COSTS.misreading if is_sure else COSTS.unlikely_silent_move
    return [*((number, 3 * (read[0][1] - chance)) for number, chance in read), (None, unread)]


def _questions(history: Story, slot: Slot | None, time: float) -> tuple[Doubt, Doubt]:
    game = game_of(history)
    player, place = game.pile[-1].player, f"{slot.since if slot else history.memory.began:.0f}"
    others = tuple(name for name in game.players if name != player)
    who = Doubt(
        f"doubter {place}",
        time,
        phrase("ask.who-doubted"),
        None,
        "player",
        others,
        patience=_TAKEN_WITHIN,
    )
    card = int(slot.name) if slot and slot.name.isdecimal() and slot.confidence > 0.9 else None
    fixes = tuple((phrase(f"ask.{word}"), Reveal(card, word)) for word in (_BLUFF, _TRUTH))
    if card is None:
        message = phrase("ask.was-bluff", player=player)
        return who, Doubt(f"bluff {place}", time, message, None, "yes-no", ("yes", "no"), fixes)
    message, choices = phrase("ask.number-named", player=player), (str(card),)
    fixes = fixes if game.pile[-1].named is None else ()
    return who, Doubt(f"number {place}", time, message, None, "number", choices, fixes)


def _by_ear(history: Story, card: int | None, seen: Evidence) -> float:
    """What a call that was heard beside the top card adds to a verdict.

    A mishearing seldom hits the very card that is turned, and such a call is seldom mere talk.
    """
    played, named = history.memory.played, game_of(history).pile[-1].named
    calls = (call for call in seen.calls[-4:] if call.source == HEARD)
    if not any(abs(call.time - played) < CAMERA_LAG for call in calls):
        return 0
    return COSTS.coincidence * (1 if named is None else -1 if named == card else 0)


def revealed(history: Story, slot: Slot | None, seen: Evidence) -> Iterator[Story]:
    """The pile's top card was turned: this one, or one that the camera missed."""
    time = slot.since if slot else seen.time
    who, what = _questions(history, slot, time)
    answer = seen.answers.get(what.key)
    history = _with_answer(history, answer if what.kind == "number" else None)
    play, memory = game_of(history).pile[-1], history.memory
    may_come = seen.time < memory.played + _NUMBER_MAY_COME or history.calls < len(seen.calls)
    if play.named is None and may_come and not seen.is_over and slot:
        return
    known = memory.known | {each.track for each in (*turned_cards(history, seen), slot) if each}
    for doubted, doubter in _doubters(history, time, seen, who.key):
        for card, misread in _cards(history, slot):
            for verdict in _verdicts(doubted, card, answer):
                is_bluff = verdict == _BLUFF if verdict else card != play.named
                # A doubt that left no clear trace is a guess, however well it fits.
                verdict_doubt = replace(what, assumed=is_bluff, has_no_rivals=not is_read(slot))
                doubts = verdict_doubt, replace(who, assumed=doubter)
                move = Move(Reveal(card, verdict), time, doubts=doubts)
                if turned := doubted.play(move, may_foul=True):
                    # An opener must tell the truth, and mostly does.
                    is_odd = is_bluff and len(game_of(history).pile) == 1
                    turned = turned.charged(misread + COSTS.unlikely_silent_move * is_odd)
                    turned = turned.charged(_by_ear(history, card, seen))
                    collector = play.player if is_bluff else doubter
                    yield turned.noting(known=known, began=time, collector=collector)
