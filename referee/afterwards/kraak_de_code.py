"""Guesses that the guesser could have ruled out."""

from collections.abc import Iterator

from referee.afterwards.insight import Insight, insight
from referee.afterwards.replay import before_each
from referee.events import Call, Give, Guess, Redeal
from referee.kraak_de_code.game import KraakDeCode
from referee.match import Match
from referee.timeline import Entry


def _reason(now: KraakDeCode, end: KraakDeCode, player: str, number: int) -> str | None:
    owner = now.opponent(player)
    code, final = now.codes[owner], end.codes[owner]
    if any(number in (*each.given, *each.opened.values()) for each in now.codes.values()):
        return "face-up"
    if number not in now.deck or number in final.opened.values():
        return None
    if any(answer.number == number for answer in code.answers):
        return "missed-before"
    if number in end.codes[player].opened.values():
        return "own-code"
    places = now.possible(owner)
    closed = [numbers for at, numbers in enumerate(places) if at not in code.open_places]
    # Answers that were later proved wrong ruled nothing out.
    is_sound = all(places) and final.is_trusted and final.is_sorted
    return "no-room" if is_sound and not any(number in numbers for numbers in closed) else None


def _ruled_out(entry: Entry, player: str, number: int, reason: str) -> Insight:
    return insight("ruled-out", reason, entry, player, {"number": number, "reason": reason})


def insights(match: Match) -> list[Insight]:
    now, end = match.timeline.opening, match.timeline.game
    assert isinstance(now, KraakDeCode) and isinstance(end, KraakDeCode)
    return list(_of_last_deal(match, now, end)) if match.finished else []


def _of_last_deal(match: Match, now: KraakDeCode, end: KraakDeCode) -> Iterator[Insight]:
    standing = [entry for entry in match.timeline.entries if entry.ruling.accepted]
    redeals = sum(isinstance(entry.event, Redeal) for entry in standing)
    # Each player's misses since their hand last took in cards: a card given later was held then.
    misses: dict[str, dict[int, Entry]] = {name: {} for name in now.players}
    for entry in before_each(match, now):
        match entry.event:
            case Redeal():
                redeals -= 1
            case _ if redeals:
                pass
            case Guess(player, int(number), None):
                if reason := _reason(now, end, player, number):
                    yield _ruled_out(entry, player, number, reason)
                elif now.rules["refill"] == "no":
                    misses[player][number] = entry
            case Give(player, int(number)) if number in misses[player]:
                yield _ruled_out(misses[player].pop(number), player, number, "own-hand")
            case Call(player, "exchange"):
                misses[player].clear()
