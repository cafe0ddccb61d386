"""Put one foul into a legal game, at a move where a camera and the calls can show it."""

from random import Random

from datasets.games import Simulated
from referee import Match
from referee.events import Claim, Give, Guess, Swap
from referee.words import split


def _wrong_versions(game: Simulated, match: Match, line: str) -> list[str]:
    """Moves that are refused, and that the players take back before they make the right one."""
    match match.parse(split(line)):
        case Swap(player, given, taken) if len(given) == 3:
            return [str(Swap(player, given[:2], taken[:2]))]
        case Claim(player, number, int(card)) if match.view.table:
            played = {
                entry.event.card
                for entry in match.timeline.entries
                if isinstance(entry.event, Claim) and entry.ruling.accepted
            }
            others = [
                n
                for n in game.hidden[player]
                if n not in played and match.deck[n] != match.deck[card]
            ]
            too_low = min(n for n in match.deck if match.deck[n] == match.deck[card])
            return [str(Claim(player, number, other)) for other in others[:1]] + [
                str(Claim(player, too_low, card))
            ]
        case Give(player, int(number), below):
            owner = next(name for name in game.players if name != player)
            places = [at for at in range(7) if at != below]
            is_open = {
                e.event.place
                for e in match.timeline.entries
                if isinstance(e.event, Guess) and e.event.player != owner
            }
            return [
                str(Give(player, number, at))
                for at in places
                if is_open & set(range(min(at, below) + 1, max(at, below) + 1))
            ]
    return []


def inject(game: Simulated, rng: Random) -> None:
    match, options = Match(game.game, game.players, game.rules), []
    for at, line in enumerate(game.events):
        options += [
            (at, wrong) for wrong in _wrong_versions(game, match, line) if match.objection(wrong)
        ]
        match.play(line)
    if options:
        game.events.insert(*rng.choice(options))
