"""Short games for tests: lines are parted by semicolons."""

from referee import Match

SCHNAUZ, TWIJFELEN, KRAAK = "schnauz", "niet-twijfelen", "kraak-de-code"


def played(game, script, players=None, **rules):
    players = players or ("Anna Ben Cem" if game == SCHNAUZ else "Anna Ben")
    match = Match(game, players.split(), rules)
    for line in filter(str.strip, script.split(";")):
        match.play(line)
    return match


def clean(game, script, players=None, **rules):
    match = played(game, script, players, **rules)
    assert [foul.text() for foul in match.fouls] == []
    return match
