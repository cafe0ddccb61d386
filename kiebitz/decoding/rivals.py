"""How two histories differ, and which question would tell them apart."""

from collections.abc import Iterable, Sequence

from kiebitz.decoding.history import History, Move, Rival
from kiebitz.decoding.table_model import names
from kiebitz.storage.questions import Ask
from referee.cards import UNSEEN
from referee.outcomes import RoundEnded, Verdict

# In seconds: two histories may date one move this differently.
_SAME_MOMENT = 5.0


def parted(ours: Move, theirs: Move) -> tuple[Move, list[Move], list[Move]]:
    """The last move that both have, and the later ones of each, in order."""
    own, other = list[Move](), list[Move]()
    while (
        ours is not theirs
        and ours.before
        and ours.depth >= theirs.depth
        or theirs.depth > ours.depth
    ):
        if ours.depth >= theirs.depth:
            own.append(ours)
            ours = ours.before or ours
        else:
            other.append(theirs)
            theirs = theirs.before or theirs
    return ours, own[::-1], other[::-1]


def is_beside(one: Move, other: Move) -> bool:
    return abs(one.time - other.time) < _SAME_MOMENT


def _agrees(one: Move, other: Move) -> bool:
    """One may know more than the other, but nothing else."""
    is_alike = one.kind == other.kind and is_beside(one, other)
    return is_alike and (one.facts <= other.facts or other.facts <= one.facts)


def _results(move: Move) -> list[object]:
    return [
        one.losers if isinstance(one, RoundEnded) else (one.is_bluff, one.collector)
        for one in move.outcomes
        if isinstance(one, RoundEnded | Verdict)
    ]


def _question(ours: Sequence[Move], theirs: Sequence[Move], otherwise: Move) -> tuple[Ask, Move]:
    """About the first result that they do not share; or else about the score."""
    others = [move for move in theirs if _results(move)]
    for move in (move for move in ours if _results(move)):
        same = [o for o in others if _results(o) == _results(move) and abs(o.time - move.time) < 15]
        if same:
            others.remove(same[0])
            continue
        for outcome in move.outcomes:
            if isinstance(outcome, RoundEnded):
                return Ask.LOSER, move
            for other in (o for m in others if is_beside(m, move) for o in m.outcomes):
                if isinstance(outcome, Verdict) and isinstance(other, Verdict):
                    return Ask.DOUBTER if outcome.is_bluff == other.is_bluff else Ask.BLUFF, move
    ended = next((m for m in others if isinstance(m.outcomes[0], RoundEnded)), None)
    if ended:
        return Ask.ROUND, next((m for m in reversed(ours) if m.time < ended.time), otherwise)
    return Ask.SCORE, otherwise


def compared(best: History, other: History, gap: float) -> Rival | None:
    """None if they differ in nothing that the record would vouch for."""
    shared, ours, theirs = parted(best.last, other.last)
    unmatched, contradicted = [move for move in theirs if move.act], []
    users = {change: move for move in unmatched for change in move.changes}
    for move in (move for move in ours if move.act):
        twin = next((one for one in unmatched if _agrees(move, one)), None)
        # A twin that knows less may have left the rest to a move of its own.
        if twin and (
            move.facts <= twin.facts or all(users.get(c, twin) is twin for c in move.changes)
        ):
            unmatched.remove(twin)
        else:
            contradicted.append(move)
    own, its, until = best.game, other.game, best.last
    if (own.scores(), own.winners) != (its.scores(), its.winners):
        before = (m for m in reversed(ours) if unmatched and m.time < unmatched[0].time)
        question = _question(ours, theirs, next(iter(contradicted), None) or next(before, shared))
        return Rival(gap, tuple(contradicted), tuple(unmatched), question, until)
    return Rival(gap, tuple(contradicted), tuple(unmatched), None, until) if contradicted else None


def having_beaten(best: History, other: History, gap: float) -> History:
    """The history with a note of a rival that leaves the search."""
    rival = compared(best, other, gap)
    return best._replace(rivals=(*best.rivals, rival)) if rival else best


def _takers(moves: Iterable[Move]) -> dict[str, str]:
    """Who holds each face that these moves took; nobody, if it went out of play."""
    holders: dict[str, str] = {}
    for move in moves:
        if move.act and not move.is_taken_back:
            holders = {name: by for name, by in holders.items() if name not in names(move.laid)}
            taken = (card.name for card in move.taken if card.is_face_up and card.name != UNSEEN)
            holders |= dict.fromkeys(taken, move.act.by)
    return holders


def is_refuted(rival: Rival, last: Move) -> bool:
    """By later cards: it ended the round before them, discarded them, or gave them to another."""
    ours, theirs = _takers(rival.ours), _takers(rival.theirs)
    disputed = {name for name, by in theirs.items() if ours.get(name, by) not in (by, "")}
    results = [sum(bool(move.outcomes) for move in moves) for moves in (rival.ours, rival.theirs)]
    is_early = rival.until.is_private and results[0] < results[1]
    for move in reversed(list(last.back_to(rival.until.depth))) if disputed or is_early else ():
        is_hand = bool(move.act and move.act.is_private and not move.is_out_of_place)
        again = [card for card in move.laid if card.name in disputed]
        is_ours = is_early or any(ours[card.name] == card.zone.owner for card in again)
        if (is_hand and is_ours) or any(not theirs[card.name] for card in again):
            return True
        if move.outcomes:
            break
        disputed -= set(names(move.laid))
    return False


def sharing(history: History, rivals: Sequence[Rival]) -> History:
    """The history with those rivals of another that contradict moves which it has too."""
    own = {move.signature: move for move in history.last.back_to(-1)}
    shared = []
    for rival in rivals:
        asked = rival.question[1:] if rival.question else ()
        if all(move.signature in own for move in (*rival.ours, *asked)):
            ours = tuple(own[move.signature] for move in rival.ours)
            question = rival.question and (rival.question[0], own[rival.question[1].signature])
            shared.append(rival._replace(ours=ours, question=question))
    return history._replace(rivals=(*history.rivals, *shared))
