"""The command line. Heavy imports wait until a command needs them, so that the others start fast."""

import io
import json
import os
import re
import sys
from pathlib import Path
from typing import Annotated, NoReturn

import typer

from kiebitz import reports
from kiebitz.journal import CannotRecord, Journal, refuse_existing
from kiebitz.phrases import choose_language
from kiebitz.scoring import hand_json, hand_line
from referee import InputError, Match
from referee.cards import parse_cards
from referee.errors import shown
from referee.games import find_game

app = typer.Typer(
    help="A referee for real card tables. Start with: kiebitz demo",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

GameName = Annotated[str, typer.Argument(help="schnauz, niet-twijfelen or kraak-de-code.")]
_PLAYERS = "Names with commas between, clockwise from the seat at the bottom of the picture."
Rules = Annotated[
    list[str] | None,
    typer.Option("--rule", metavar="NAME=VALUE", help="A house rule; see 'kiebitz rules GAME'."),
]
SourceName = Annotated[
    str | None, typer.Option(help="A camera index, a video file, a stream URL, or none to type.")
]
Language = Annotated[str | None, typer.Option("--lang", help="en, de or nl.")]
Mute = Annotated[bool, typer.Option("--mute", help="Print, but do not speak.")]
NoPage = Annotated[bool, typer.Option("--no-page", hidden=True)]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Draw = Annotated[Path | None, typer.Option(metavar="DIR", help="Save the photos, cards outlined.")]
Record = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Write the game to this new file.")
]


def warn(text: str) -> None:
    one_line = "".join(sign if sign.isprintable() else " " for sign in text)
    print(f"kiebitz: {one_line}", file=sys.stderr)


def _names(players: str | None) -> list[str]:
    return re.split(r"[,;]", players.strip().rstrip(",;")) if players else []


def _rules(rules: list[str] | None) -> dict[str, str]:
    for rule in rules or []:
        if "=" not in rule:
            raise InputError(f"write --rule NAME=VALUE, not {shown(rule)}")
    return dict(rule.split("=", 1) for rule in rules or [])


@app.command()
def demo(
    game: GameName = "schnauz", lang: Language = None, mute: Mute = False, no_page: NoPage = False
) -> None:
    """Referee a short bundled video. Needs no camera."""
    from kiebitz import playing

    playing.demo(game, choose_language(lang), mute)


@app.command()
def play(
    game: GameName,
    players: Annotated[str, typer.Option(help=_PLAYERS)],
    source: SourceName = None,
    record: Record = None,
    lang: Language = None,
    rule: Rules = None,
    mute: Mute = False,
    no_page: NoPage = False,
) -> None:
    """Referee a game. Schnauz is watched through camera 0; the other games are typed."""
    from kiebitz import playing

    match = Match(game, _names(players), _rules(rule))
    playing.play(match, source, record, choose_language(lang), mute)


@app.command()
def resume(
    file: Annotated[Path | None, typer.Argument(help="Default: the last unfinished game.")] = None,
    source: SourceName = None,
    lang: Language = None,
    mute: Mute = False,
    no_page: NoPage = False,
) -> None:
    """Go on with a recorded game."""
    from kiebitz import playing

    playing.resume(file, source, lang, mute)


@app.command()
def review(
    file: Annotated[Path, typer.Argument(help="A game record, or a video of Schnauz.")],
    game: Annotated[str | None, typer.Option(help="The game in a video.")] = None,
    players: Annotated[str | None, typer.Option(help=_PLAYERS)] = None,
    rule: Rules = None,
    calls: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Timed lines for a video.")
    ] = None,
    as_json: AsJson = False,
    record: Record = None,
    lang: Language = None,
) -> None:
    """Judge a game record or a video."""
    from kiebitz import reviewing

    language = choose_language(lang)
    if record:
        refuse_existing(record)
    if reviewing.is_video(file):
        from kiebitz.playing import needs_schnauz

        if not (game and players):
            raise InputError(f"{file} is no game record; for a video, give --game and --players")
        match = Match(game, _names(players), _rules(rule))
        needs_schnauz(match.game, "review its record instead")
        timed = reviewing.read_calls(calls, match) if calls else []
        match = reviewing.review_video(file, match, timed, language, warn)
    elif calls:
        raise InputError("--calls goes with a video; add the lines to the record itself")
    else:
        match = reviewing.review_record(file, game, _names(players), _rules(rule), warn)
    print(
        json.dumps(reports.review_json(match, language))
        if as_json
        else reports.review_text(match, language)
    )
    if record:
        Journal.create(record, match.lines).close()


@app.command()
def read(
    images: Annotated[list[str], typer.Argument(metavar="IMAGE...")],
    deck: Annotated[str, typer.Option(help="playing or numbers.")] = "playing",
    as_json: AsJson = False,
    draw: Draw = None,
) -> None:
    """Read the cards in photos."""
    from kiebitz import photo_commands

    if errors := photo_commands.read(images, deck, as_json, draw):
        for error in errors:
            warn(str(error))
        raise typer.Exit(2)


@app.command()
def score(
    cards: Annotated[list[str], typer.Argument(metavar="CARD CARD CARD | PHOTO")],
    as_json: AsJson = False,
    draw: Draw = None,
) -> None:
    """Value a Schnauz hand: three cards, or a photo."""
    if len(cards) == 1 and (re.search(r"[./\\]", cards[0]) or os.path.lexists(cards[0])):
        from kiebitz import photo_commands

        photo_commands.score(Path(cards[0]), as_json, draw)
        return
    if draw:
        raise InputError("--draw needs a photo")
    hand = parse_cards(re.findall(r"[^\s,;]+", " ".join(cards)))
    print(json.dumps(hand_json(hand)) if as_json else hand_line(hand))


@app.command()
def rules(game: GameName, lang: Language = None) -> None:
    """Print how a game is played, and its house rules."""
    print(reports.rules_text(find_game(game), choose_language(lang)))


@app.command()
def games(
    as_json: AsJson = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print a table for a spreadsheet.")] = False,
    lang: Language = None,
) -> None:
    """List past games and each player's standings."""
    from kiebitz import archive

    if as_json and as_csv:
        raise InputError("choose --json or --csv, not both")
    past = archive.past_games(warn)
    standings = archive.standings(past)
    if as_json:
        print(json.dumps(reports.games_json(past, standings)))
    elif as_csv:
        print(reports.games_csv(past, standings), end="")
    else:
        print(reports.games_text(past, standings, choose_language(lang)))


def _stop(cause: str, status: int) -> NoReturn:
    warn(cause)
    sys.exit(status)


def main() -> None:
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        status = app(sys.argv[1:] or ["--help"], prog_name="kiebitz", standalone_mode=False)
        sys.stdout.flush()
        sys.exit(status)
    except InputError as error:
        _stop(str(error), 2)
    except CannotRecord as error:
        _stop(str(error), 1)
    except (KeyboardInterrupt, typer.Abort):
        sys.exit(1)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except Exception as error:
        # Typer's usage errors have no public base class in every version.
        if not hasattr(error, "format_message"):
            raise
        _stop(f"{error.format_message()} (see --help)", 2)
