"""Results as text, JSON and CSV."""

import csv
import io
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from kiebitz.phrases import phrase
from referee import Foul, Match
from referee.game import Game
from referee.messages import say

if TYPE_CHECKING:
    from kiebitz.archive import PastGame, Standing


def clock(seconds: float) -> str:
    return f"{int(seconds // 60)}:{int(seconds % 60):02}"


def _foul_json(foul: Foul, language: str) -> dict[str, Any]:
    time = {} if foul.time is None else {"time": foul.time}
    said = {"player": foul.player, "rule": foul.rule, "message": foul.text(language)}
    return {"line": foul.line, **time, **said}


def _result(match: Match) -> dict[str, Any]:
    keys = ("game", "finished", "winners", "scores")
    return {key: getattr(match, key) for key in keys}


def review_json(match: Match, language: str) -> dict[str, Any]:
    return _result(match) | {"fouls": [_foul_json(foul, language) for foul in match.fouls]}


def score_line(match: Match, language: str) -> str:
    standings = match.view.standings.items()
    return " | ".join(f"{name}: {standing.text(language)}" for name, standing in standings)


def review_text(match: Match, language: str) -> str:
    lines = []
    for entry in match.timeline.entries:
        place = str(entry.line) if entry.time is None else f"{entry.line} ({clock(entry.time)})"
        if entry.ruling.said or entry.ruling.fouls:
            mark = (
                "!" if entry.ruling.fouls else "~" if entry.notes.get("inferred") == "yes" else " "
            )
            lines.append(f"{place:>12} {mark} {entry.ruling.text(language)}")
    lines += ["", phrase("review.fouls", count=len(match.fouls)).text(language)]
    for foul in match.fouls:
        where = phrase("review.foul", line=foul.line, rule=foul.rule).text(language)
        lines.append(f"  {where} {foul.text(language)}")
    if match.finished:
        ending = say("move.wins", players=match.winners, count=len(match.winners))
    else:
        ending = phrase("review.unfinished", waiting=match.view.waiting)
    return "\n".join([*lines, score_line(match, language), ending.text(language)])


def rules_text(game: type[Game], language: str) -> str:
    lines = [
        say(f"how-to-play.{game.name}").text(language),
        "",
        say("house-rule.heading").text(language),
    ]
    for name, values in game.house_rules.items():
        lines.append(f"  {name}={values[0]}  ({say(f'house-rule.{name}').text(language)})")
    return "\n".join(lines)


def games_json(games: list["PastGame"], standings: list["Standing"]) -> dict[str, Any]:
    listed = [
        {"file": str(game.path), "started": game.started} | _result(game.match) for game in games
    ]
    return {"games": listed, "standings": list(map(asdict, standings))}


def _as_text(cell: str) -> str:
    """A leading apostrophe stops a spreadsheet from running a name, or reading it as a number."""
    return cell if cell[:1].isalpha() and cell.casefold() not in ("true", "false") else f"'{cell}"


def games_csv(games: list["PastGame"], standings: list["Standing"]) -> str:
    """One row for each player of each game, with that player's totals over all games."""
    totals = {standing.player.casefold(): standing for standing in standings}
    table = io.StringIO()
    writer = csv.writer(table, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow("started game finished player score won games_played games_won file".split())
    for game in games:
        match = game.match
        for player, score in match.scores.items():
            total, won = totals[player.casefold()], int(player in match.winners)
            facts = game.started, match.game, int(match.finished), _as_text(player), score, won
            writer.writerow([*facts, total.played, total.won, str(game.path)])
    return table.getvalue()


def games_text(games: list["PastGame"], standings: list["Standing"], language: str) -> str:
    if not games:
        return phrase("games.none").text(language)
    lines = []
    for game in games:
        match = game.match
        scores = ", ".join(f"{name} {score}" for name, score in match.scores.items())
        ending = phrase(
            "games.won" if match.finished else "games.unfinished", players=match.winners
        )
        lines += [
            f"{game.started[:16]}  {match.game}  {scores}  ({ending.text(language)})",
            f"    {game.path}",
        ]
    return "\n".join(
        [*lines, "", *(phrase("games.standing", **asdict(s)).text(language) for s in standings)]
    )
