"""What comes with the printed deck: a key card, and a rule sheet for each of its games."""

from collections.abc import Sequence
from xml.sax.saxutils import escape

from reportlab.lib.colors import black, white
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Flowable, KeepInFrame, Paragraph

from kiebitz.decks.card_design import HEIGHT, WIDTH, draw_frame, draw_shape
from kiebitz.i18n.phrases import phrase
from referee.explaining import explain_number, factors_by_shape
from referee.game import Game
from referee.messages import say
from referee.number_deck import SHAPES, NumberDeck, numbers_of

_MARGIN = 18 * mm


def _text(markup: str, size: float, after: float = 0) -> Paragraph:
    return Paragraph(
        markup, ParagraphStyle("", fontSize=size, leading=size * 1.25, spaceAfter=after)
    )


def _fill(
    page: Canvas, parts: list[Flowable], left: float, top: float, size: Sequence[float]
) -> None:
    """Set text from the top of a box, smaller if it would not fit."""
    block = KeepInFrame(size[0], size[1], parts, mode="shrink")
    _, height = block.wrapOn(page, size[0], size[1])
    block.drawOn(page, left, top - height)


def draw_key(page: Canvas, deck: NumberDeck, language: str) -> None:
    """Each shape with its numbers, and with its count of prime factors where the deck has one."""
    draw_frame(page, black, white)
    factors, top = factors_by_shape(deck), HEIGHT - 6 * mm
    heading = phrase("handout.key-factors" if factors else "handout.key").text(language)
    _fill(page, [_text(f"<b>{heading}</b>", 8)], 6 * mm, top, (WIDTH - 12 * mm, 7.5 * mm))
    rows = {shape: sorted(numbers_of(deck, shape)) for shape in SHAPES if numbers_of(deck, shape)}
    top -= 9 * mm
    share = (top - 5 * mm) / sum(len(numbers) + 12 for numbers in rows.values())
    for shape, numbers in rows.items():
        height = (len(numbers) + 12) * share
        draw_shape(page, shape, 9.5 * mm, top - 3.3 * mm, 3 * mm)
        label = f"<b>{say(f'factors.{factors[shape]}').text(language)}</b><br/>" if factors else ""
        listed = _text(label + " ".join(map(str, numbers)), 7.5)
        _fill(page, [listed], 15 * mm, top, (WIDTH - 20 * mm, height - mm))
        top -= height


def draw_rules(
    page: Canvas, paper: Sequence[float], game: type[Game], deck: NumberDeck, language: str
) -> None:
    title, *paragraphs = say(f"how-to-play.{game.name}").text(language).split("\n")
    name, _, players = title.partition(": ")
    parts: list[Flowable] = [
        _text(f"<b>{escape(name)}</b>", 22, 2 * mm),
        _text(escape(players), 12, 6 * mm),
    ]
    for paragraph in paragraphs:
        lead, mark, rest = escape(paragraph).partition(": ")
        parts.append(_text(f"<b>{lead}{mark}</b>{rest}", 11.5, 3 * mm))
    if factors_by_shape(deck):
        example = max(deck, key=lambda number: (number == 36, number))
        reason = phrase("handout.shapes", example=explain_number(example, deck))
        parts.append(_text(f"<i>{escape(reason.text(language))}</i>", 11.5))
    _fill(page, parts, _MARGIN, paper[1] - _MARGIN, [side - 2 * _MARGIN for side in paper])
    page.showPage()
