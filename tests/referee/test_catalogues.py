import re

import pytest

from kiebitz.i18n import phrases
from referee import messages
from referee.games import GAMES


def gaps(folder, language):
    found = {}
    for section, entries in messages.catalogue(language, folder).items():
        for name, entry in entries.items():
            if name.startswith("german-"):
                continue
            text = entry.get("many", "") if isinstance(entry, dict) else entry
            found[section, name] = set(re.findall(r"{(\w+)}", text))
    return found


@pytest.mark.parametrize("folder", [messages.CATALOGUES, phrases.CATALOGUES])
@pytest.mark.parametrize("language", ["de", "nl"])
def test_each_language_has_the_same_keys_and_gaps(folder, language):
    assert gaps(folder, language) == gaps(folder, "en")


def test_each_house_rule_is_explained():
    explained = set(messages.catalogue("en")["house-rule"]) - {"heading"}
    assert explained == {rule for game in GAMES.values() for rule in game.house_rules}
