"""Help in the players' language."""

import re

import pytest
import typer

from kiebitz.cli import help
from kiebitz.cli.app import app
from kiebitz.reports.summary import rules_text
from referee.games import GAMES


def test_every_help_text_is_translated():
    parts = help.parts(typer.main.get_command(app))
    english = {text for part in parts for text in help.paragraphs(part.help)}
    assert english == set(help.translations("texts", "de"))


def test_help_and_usage_errors_follow_the_language(kiebitz):
    said = " ".join(kiebitz("games", "--lang", "de", "--help").stdout.split())
    assert said.startswith("Aufruf:") and "--from DATUM Ab diesem Tag: 1.9.2026." in said
    refused = kiebitz("play", "schnauz", "--lang", "nl")
    assert refused.returncode == 2 and "er ontbreekt de optie '--players'" in refused.stderr


@pytest.mark.parametrize("language", ["en", "de", "nl"])
@pytest.mark.parametrize("name", ["schnauz", "niet-twijfelen", "kraak-de-code"])
def test_house_rules_are_taken_as_they_are_printed(name, language):
    game = GAMES[name]
    printed = re.findall(r"    (\S+)=(\S+)  \((?:(\S+):)?", rules_text(game, language))
    for (rule, values), (typed, usual, other) in zip(
        game.house_rules.items(), printed, strict=True
    ):
        assert game.house_rule(typed.upper(), usual) == (rule, values[0])
        assert not other or game.house_rule(typed, other) == (rule, values[1])
    assert ("=yes" in rules_text(game, language)) <= (language == "en")
