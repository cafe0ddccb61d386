from random import Random

import pytest

from datasets.assets import art
from datasets.assets.drawing import fonts
from datasets.assets.large_faces import LargePrintDeck
from datasets.assets.rasterise import ART
from tests.vision.reading.test_table_reader import laid_out
from vision.reading.table_reader import TableReader

pytestmark = pytest.mark.skipif(
    not (fonts() and (ART / art.GERMAN).is_dir()),
    reason="needs all fonts and card art: python -m datasets.prepare",
)


def read(faces):
    return [seen.card for seen in TableReader().read(laid_out(faces, 100, len(faces)))]


def large_print(style, letters):
    deck = next(d for seed in range(99) if (d := LargePrintDeck(Random(seed))).style == style)
    deck.letters = letters
    return deck


@pytest.mark.parametrize("style", ["corners", "across"])
def test_large_print_is_read(style):
    deck, names = large_print(style, "JQKA"), ["Kh", "7s", "Td", "Ac"]
    assert read([deck.face(name).picture for name in names]) == names


@pytest.mark.parametrize(("letters", "name"), [("VDR1", "Js"), ("BVHA", "Qs")])
def test_a_v_is_named_only_beside_a_card_that_explains_it(letters, name):
    deck = large_print("across", letters)
    v, king = (deck.face(each).picture for each in (name, "Kh"))
    assert read([v]) == ["unknown"]
    assert read([v, king]) == [name, "Kh"]
