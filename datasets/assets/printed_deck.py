"""The cards of our own PDF, rasterised and cut out as a user would cut them."""

from functools import cache

import numpy as np
import pypdfium2

from datasets.assets.drawing import sized
from datasets.assets.rasterise import HEIGHT, WIDTH
from kiebitz.decks import card_design
from kiebitz.decks.printing import PAPERS, deck_pdf, grid_origin
from referee.number_deck import DEFAULT_DECK, HIGHEST_NUMBER, SHAPES, NumberDeck

Sides = dict[int, tuple[np.ndarray, np.ndarray]]
_ZOOM = 2.0


def cut_out(deck: NumberDeck) -> Sides:
    """Each number's front, and the back that two-sided printing puts behind it."""
    document = pypdfium2.PdfDocument(deck_pdf(deck))
    pages = [page.render(scale=_ZOOM).to_numpy()[..., :3].copy() for page in document]
    left, top = (part * _ZOOM for part in grid_origin(PAPERS["a4"], 3, 3))
    width, height = card_design.WIDTH * _ZOOM, card_design.HEIGHT * _ZOOM

    def card(page: int, row: int, column: int) -> np.ndarray:
        x, y = round(left + column * width), round(top + row * height)
        return sized(pages[page][y : y + round(height), x : x + round(width)], WIDTH, HEIGHT)

    sides = {}
    for at, number in enumerate(sorted(deck)):
        page, row, column = at // 9 * 2, at % 9 // 3, at % 3
        sides[number] = card(page, row, column), card(page + 1, row, 2 - column)
    return sides


@cache
def default_cards() -> Sides:
    return cut_out(DEFAULT_DECK)


@cache
def cards_of_shape(shape: str) -> Sides:
    assert shape in SHAPES
    return cut_out(dict.fromkeys(range(HIGHEST_NUMBER + 1), shape))
