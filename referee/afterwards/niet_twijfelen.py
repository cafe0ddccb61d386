"""The bluffs that the cards prove. A number named is never taken as proof, not even an opener's."""

from collections.abc import Iterator

from referee.afterwards.insight import Insight, insight
from referee.events import Claim, Redeal, Reveal
from referee.match import Match
from referee.niet_twijfelen.game import NietTwijfelen
from referee.niet_twijfelen.hand import Play
from referee.outcomes import Verdict


def _verdicts(match: Match) -> dict[int, bool]:
    """For each doubted claim of the last deal, by its line, whether it was judged a bluff."""
    verdicts: dict[int, bool] = {}
    claimed_on = 0
    for entry in match.timeline.entries:
        match entry.event if entry.ruling.accepted else None:
            case Claim():
                claimed_on = entry.line
            case Reveal() if verdict := entry.ruling.outcome(Verdict):
                verdicts[claimed_on] = verdict.is_bluff
            case Redeal():
                verdicts.clear()
    return verdicts


def _proof(game: NietTwijfelen, play: Play) -> str | None:
    """Why a card that nobody doubted cannot be the number named, if it cannot."""
    hand, named = game.hands[play.player], play.named
    if named is None:
        return None
    if play.card is not None:
        return "card" if play.card != named else None
    if any(other.card == named for other in hand.plays):
        return "played"
    elsewhere = game.evidence.with_others(play.player) - hand.known()
    if named in elsewhere:
        return "elsewhere"
    places = hand.possible(game.deck, elsewhere, public=False)
    if named not in game.deck or (all(places) and not any(named in place for place in places)):
        return "not-held"
    if play.place and all(places) and named not in places[play.place - 1]:
        return "place"
    return None


def insights(match: Match) -> Iterator[Insight]:
    game = match.timeline.game
    assert isinstance(game, NietTwijfelen)
    if not match.finished:
        return
    entries, verdicts = {entry.line: entry for entry in match.timeline.entries}, _verdicts(match)
    for play in (play for hand in game.hands.values() for play in hand.plays):
        is_caught = verdicts.get(play.line, False)
        proof: str | None
        if is_caught:
            proof = "caught-told" if None in (play.card, play.named) else "caught"
        else:
            proof = None if play.line in verdicts else _proof(game, play)
        if proof:
            facts = {"named": play.named, "card": play.card, "caught": is_caught}
            yield insight("bluff", proof, entries[play.line], play.player, facts)
