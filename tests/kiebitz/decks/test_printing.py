import numpy as np
import pypdfium2
import pytest

from datasets.assets import printed_deck
from kiebitz.decks.printing import deck_pdf
from referee.number_deck import DEFAULT_DECK, SHAPES


def test_the_back_behind_each_front_shows_its_shape_and_nothing_else():
    backs = {
        n: back[12:-12, 12:-12].mean(axis=2)
        for n, (_, back) in printed_deck.default_cards().items()
    }
    first = {shape: backs[min(n for n in backs if DEFAULT_DECK[n] == shape)] for shape in SHAPES}
    for number, back in backs.items():
        assert (
            min(first, key=lambda shape: np.abs(first[shape] - back).mean()) == DEFAULT_DECK[number]
        )
    for page in list(pypdfium2.PdfDocument(deck_pdf(DEFAULT_DECK)))[1::2]:
        assert page.get_textpage().get_text_bounded().strip() == ""


@pytest.mark.parametrize(
    ("options", "pages", "size"),
    [((), 14, (595, 842)), (("--paper", "Letter"), 14, (612, 792)), (("--fold",), 15, (842, 595))],
)
def test_the_sheets(kiebitz, tmp_path, options, pages, size):
    assert kiebitz("deck", "print", "deck.pdf", *options).returncode == 0
    document = pypdfium2.PdfDocument(tmp_path / "deck.pdf")
    assert (len(document), tuple(map(round, document[0].get_size()))) == (pages, size)


def test_a_deck_file_sets_the_numbers(kiebitz, tmp_path):
    (tmp_path / "own.toml").write_text("kiebitz-deck = 1\n[shapes]\nstar = [77, 120]\n")
    kiebitz("deck", "print", "deck.pdf", "--deck", "own.toml")
    text = pypdfium2.PdfDocument(tmp_path / "deck.pdf")[0].get_textpage().get_text_bounded()
    assert (text.count("77"), text.count("120")) == (3, 3)
