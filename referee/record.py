"""Read a whole game record."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path

from referee import text_file, words
from referee.errors import InputError, NotationError, nearest, shown, unknown
from referee.games import find_game
from referee.match import FORMAT_VERSION, LINE_BREAK, Match
from referee.messages import say
from referee.notation import FORMS, HEADINGS
from referee.number_deck import NumberDeck, add_number, parse_shape
from referee.players import clean_names


@dataclass
class _Header:
    game: str = ""
    players: Sequence[str] = ()
    rules: list[tuple[int, str, str]] = field(default_factory=list)
    deck: dict[int, str] = field(default_factory=dict)
    players_line: int = 0
    length: int = 0

    def take(self, line: words.Words, number: int) -> bool:
        """False once the events begin."""
        first, rest = line.words[0].casefold(), line.words[1:]
        if first == "kiebitz" and not self.players:
            _check_version(rest)
        elif first == "game" and not self.game:
            self.game = find_game(" ".join(rest)).name
        elif first == "players" and not self.players:
            self.players, self.players_line = clean_names(rest), number
        elif first in ("rule", "rules") and (line.notes and not rest or not self._is_player(first)):
            if rest or not line.notes:
                raise InputError(say("error.rule-form"))
            self.rules += [(number, *note) for note in line.notes.items()]
        elif first == "deck" and len(rest) > 1 and rest[1].isdecimal() and rest[0] not in FORMS:
            for word in rest[1:]:
                add_number(self.deck, words.whole_number(word), parse_shape(rest[0]))
        else:
            return False
        return True

    def _is_player(self, word: str) -> bool:
        return word in map(str.casefold, self.players)


def _check_version(rest: list[str]) -> None:
    version = words.whole_number(" ".join(rest), "version")
    if version != FORMAT_VERSION:
        raise InputError(say("error.record-version", version=version, known=FORMAT_VERSION))


def _read_header(lines: list[str]) -> _Header:
    header = _Header()
    for number, line in enumerate(lines, 1):
        try:
            parts = words.split(line)
            if (parts.notes and not parts.words) or (
                parts.words and not header.take(parts, number)
            ):
                break
        except InputError as error:
            raise NotationError(number, error.message) from None
        header.length = number
    return header


def _start(header: _Header, lines: list[str], rules: Mapping[str, object]) -> Match:
    for heading, example in (("game", "game schnauz"), ("players", "players Anna Ben")):
        if not getattr(header, heading):
            cause = say(f"error.names-no-{heading}", example=repr(example))
            first = words.split("".join(lines[header.length : header.length + 1])).words[:1]
            if first and nearest(first[0], HEADINGS):
                cause = unknown("word", first[0], HEADINGS).message
            raise NotationError(min(header.length + 1, len(lines)), cause)
    game, stated = find_game(header.game), {}
    for number, name, value in header.rules:
        try:
            name, stated[name] = game.house_rule(name, value)
        except InputError as error:
            raise NotationError(number, error.message) from None
    stated |= dict(game.house_rule(name, str(value)) for name, value in rules.items())
    try:
        return Match(header.game, header.players, stated, header.deck or None)
    except InputError as error:
        if not header.players_line:
            raise
        raise NotationError(header.players_line, error.message) from None


def parse_record(
    text: str,
    *,
    game: str | None = None,
    players: Sequence[str] | None = None,
    rules: Mapping[str, object] | None = None,
    deck: NumberDeck | None = None,
) -> Match:
    """Replay a record. `rules` override its own; the other arguments fill in missing lines."""
    if len(text) > text_file.LARGEST_FILE:
        raise InputError(say("error.record-large"))
    if not text.strip():
        raise InputError(say("error.record-empty"))
    if text.startswith(text_file.RTF):
        raise InputError(say("error.rtf", path=say("error.the-record")))
    lines = LINE_BREAK.split(text)
    if not lines[-1]:
        lines.pop()
    for number, line in enumerate(lines, 1):
        if len(line) > words.LONGEST_LINE:
            raise NotationError(number, say("error.line-long"))
    header = _read_header(lines)
    if game and header.game not in ("", find_game(game).name):
        raise InputError(say("error.other-game", game=header.game, other=game))
    given = [name.casefold() for name in clean_names(players or ())]
    if given and header.players and given != [name.casefold() for name in header.players]:
        raise InputError(say("error.other-players", text=shown(", ".join(header.players))))
    header.game, header.players = header.game or game or "", header.players or players or ()
    if deck and header.deck not in ({}, deck):
        raise InputError(say("error.other-deck"))
    header.deck = header.deck or dict(deck or {})
    match = _start(header, lines, rules or {})
    match.lines = lines[: header.length]
    for line in lines[header.length :]:
        match.take_in(line)
    return match


def read_record(path: str | PathLike[str]) -> Match:
    """Replay a record file in UTF-8, UTF-16 or Windows-1252."""
    return parse_record(text_file.decode(text_file.read_bytes(Path(path))))
