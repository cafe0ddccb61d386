"""Past games and their standings as text, JSON, CSV and a sheet to print."""

import csv
import io
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

from kiebitz.i18n.phrases import phrase
from kiebitz.reports.summary import question_json, question_rows
from kiebitz.storage import journal, season
from kiebitz.storage.archive import PastGame
from kiebitz.storage.questions import OpenQuestion
from kiebitz.storage.season import Selection, Standing
from kiebitz.storage.unsure import unsure
from referee import Message
from referee.afterwards.replay import scored_in_play

COLUMNS = ("rank", "player", "finished", "won", "average-place", "rounds-lost")
_LONGEST_EVENING, _MOST_GAMES_LISTED, _LONGEST_TITLE = timedelta(hours=16), 60, 120


def game_title(game: str) -> str:
    return game.replace("-", " ").capitalize()


def _standing_json(standing: Standing) -> dict[str, Any]:
    keys = "player", "played", "finished", "won", "average_place", "rounds_lost"
    return {key: getattr(standing, key) for key in keys}


def _questions(game: PastGame) -> list[OpenQuestion]:
    if game.result.is_certain:
        return []
    return unsure(journal.load(game.path, forgiving=True).match, game.path)


def as_json(games: Sequence[PastGame], language: str = "en") -> dict[str, Any]:
    keys = "started", "game", "finished", "winners", "scores"
    listed = [
        {"file": str(game.path)}
        | {key: getattr(game.result, key) for key in keys}
        | {"certain": game.result.is_certain}
        | {"unsure": [question_json(question, language) for question in _questions(game)]}
        for game in games
    ]
    return {"games": listed, "standings": list(map(_standing_json, season.standings(games)))}


def _as_text(cell: str) -> str:
    """A leading apostrophe stops a spreadsheet from running a name, or reading it as a number."""
    is_truth_value = cell.casefold() in ("true", "false", "wahr", "falsch", "waar", "onwaar")
    return cell if cell[:1].isalpha() and not is_truth_value else f"'{cell}"


def as_csv(games: Sequence[PastGame]) -> str:
    """One row for each player of each game, with that player's totals over all games."""
    totals = {standing.player.casefold(): standing for standing in season.standings(games)}
    table = io.StringIO()
    writer = csv.writer(table, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow("started game finished player score won games_played games_won file".split())
    for game in games:
        result = game.result
        for player, score in result.scores.items():
            total, won = totals[player.casefold()], int(player in result.winners)
            facts = result.started, result.game, int(result.finished), _as_text(player), score, won
            writer.writerow([*facts, total.played, total.won, str(game.path)])
    return table.getvalue()


def for_excel(games: Sequence[PastGame], language: str) -> bytes:
    """One row for each player of each finished game, as German and Dutch Excel expects it.

    That takes semicolons, and a byte order mark to tell it that the text is UTF-8.
    """
    table = io.StringIO()
    writer = csv.writer(table, delimiter=";", lineterminator="\r\n")
    columns = "started", "game", "player", "place", "won", "score", "rounds-lost"
    writer.writerow(phrase(f"season.{column}").text(language) for column in columns)
    for result in (game.result for game in games if game.result.finished):
        for player, score in result.scores.items():
            about = result.started[:16], game_title(result.game), _as_text(player)
            won = int(player in result.winners)
            writer.writerow([*about, result.places[player], won, score, result.rounds_lost[player]])
    return table.getvalue().encode("utf-8-sig", "replace")


def table(games: Sequence[PastGame], language: str) -> list[list[str]]:
    """The standings: a row of headings, and a row for each player who finished a game."""
    point = phrase("season.decimal-point").text(language)
    rows = [[phrase(f"season.{column}").text(language) for column in COLUMNS]]
    for rank, one in season.ranking(games):
        average = f"{one.average_place:.2f}".replace(".", point)
        cells = rank, one.player, one.finished, one.won, average, one.rounds_lost
        rows.append(list(map(str, cells)))
    return rows


def _date(moment: object) -> Message:
    text = str(moment)
    return phrase("season.date", year=text[:4], month=text[5:7], day=text[8:10])


def span(games: Sequence[PastGame]) -> Message:
    """The day of these games, or the first and the last."""
    first, last = (_date(games[at].result.started) for at in (0, -1))
    return first if first == last else phrase("afterwards.days", first=first, last=last)


def added(name: str, game: PastGame, is_new: bool) -> Message:
    about = {"players": game.result.players, "started": game.result.started[:16]}
    return phrase("afterwards.added" if is_new else "afterwards.known", path=name, **about)


def caption(games: Sequence[PastGame], selection: Selection) -> Message:
    """What the standings cover."""
    finished = [game.result for game in games if game.result.finished]
    if not finished:
        return phrase("season.none")
    first = _date(selection.first or finished[0].started)
    last = _date(selection.last or finished[-1].started)
    covered = phrase(
        "season.caption",
        count=len(finished),
        games=sorted({game_title(result.game) for result in finished}),
        when=phrase("season.on" if first == last else "season.between", first=first, last=last),
    )
    count = sum(not result.is_certain for result in finished)
    return phrase("season.with-unsure", caption=covered, count=count) if count else covered


def as_text(games: Sequence[PastGame], selection: Selection, language: str) -> str:
    from rich.cells import cell_len

    if not games:
        return phrase("games.none").text(language)
    lines = []
    for game in games:
        result = game.result
        scored = scored_in_play(result.scores, result.starting_scores)
        scores = ", ".join(f"{name} {score}" for name, score in scored.items())
        if (unit := phrase(f"games.{result.game}")).exists:
            scores = f"{unit.text(language)}: {scores}"
        key = "games.won" if result.finished else "games.unfinished"
        ending = phrase(key, players=result.winners).text(language)
        lines += [f"{result.started[:16]}  {result.game}  {scores}  ({ending})", f"    {game.path}"]
        lines += (row for question in _questions(game) for row in question_rows(question, language))
    lines += ["", caption(games, selection).text(language)]
    rows = table(games, language)
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for row in rows if rows[1:] else ():
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        cells = zip(COLUMNS, row, gaps, strict=True)
        lines.append("  ".join(c + gap if key == "player" else gap + c for key, c, gap in cells))
    return "\n".join(lines)


def _is_one_evening(games: Sequence[PastGame]) -> bool:
    with suppress(ValueError, IndexError):
        first, last = (datetime.fromisoformat(games[at].result.started) for at in (0, -1))
        return last - first < _LONGEST_EVENING
    return False


def as_html(games: Sequence[PastGame], selection: Selection, language: str, title: str = "") -> str:
    """The standings on one sheet of A4 or Letter, in smaller type for a larger club.

    The sheet of one evening has its date, and each game's result too.
    """
    from kiebitz.reports.templating import template

    headings, *rows = table(games, language)
    finished = [game for game in games if game.result.finished]
    is_evening = _is_one_evening(finished)
    is_listed = is_evening and len(finished) <= _MOST_GAMES_LISTED
    return template("standings.html", language).render(
        title=title.strip()[:_LONGEST_TITLE],
        day=span(finished[:1]).text(language) if is_evening else "",
        caption=caption(games, selection).text(language),
        headings=headings,
        rows=rows,
        results=[game.result for game in finished] if is_listed else [],
    )
