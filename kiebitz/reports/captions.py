"""The bands of text above and below a reviewed video."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache, partial
from importlib.resources import files

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from kiebitz.reports import summary
from referee import Match
from referee.afterwards.replay import after_each

_GROUND, _FOUL_GROUND, _INK = (23, 73, 58), (160, 30, 24), (255, 255, 255)
# A later move does not push a foul off the picture before it can be read.
_FOUL_SECONDS = 4.0
_SYSTEM_FONTS = ("DejaVuSans.ttf", "segoeui.ttf", "Arial Unicode.ttf")
_RIGHT_TO_LEFT = "[\\u0590-\\u08ff\\ufb1d-\\ufdff\\ufe70-\\ufefc]"
_NAME_END = re.compile(f"(?<={_RIGHT_TO_LEFT})(?![ '’\u200c-]?{_RIGHT_TO_LEFT})")
_LEFT_TO_RIGHT_MARK = "\u200e"


@dataclass(frozen=True)
class Caption:
    time: float
    score: str
    ruling: str = ""
    is_foul: bool = False


def captions(match: Match, language: str) -> Iterator[Caption]:
    """In order of time. Rulings that come within a second share a caption."""
    game = match.timeline.opening
    last = Caption(-np.inf, summary.standings_line(game.view(), language))
    began = foul_at = -np.inf
    yield last
    for entry in after_each(match, game):
        time, text = max(last.time, entry.time or 0), summary.ruling_text(entry, language)
        caption = Caption(time, summary.standings_line(game.view(), language), text)
        foul_at = time if entry.ruling.fouls else foul_at
        holds_foul = last.is_foul and time - foul_at < _FOUL_SECONDS and not entry.ruling.fouls
        if holds_foul or time - began < 1:
            caption = replace(caption, ruling=f"{last.ruling} {text}", is_foul=last.is_foul)
        else:
            began = time
        yield (last := replace(caption, is_foul=caption.is_foul or bool(entry.ruling.fouls)))


@cache
def _font(size: int) -> ImageFont.FreeTypeFont:
    """The system's fonts know more alphabets; ReportLab's is always there."""
    # Pillow's other layout needs a library that Windows and macOS lack, and orders text itself.
    load = partial(ImageFont.truetype, size=size, layout_engine=ImageFont.Layout.BASIC)
    for name in _SYSTEM_FONTS:
        try:
            return load(name)
        except OSError:
            continue
    return load(str(files("reportlab") / "fonts" / "Vera.ttf"))


def _wrapped(text: str, font: ImageFont.FreeTypeFont, width: int) -> list[str]:
    lines = [""]
    for word in text.split():
        if lines[-1] and font.getlength(f"{lines[-1]} {word}") > width:
            lines.append(word)
        else:
            lines[-1] = f"{lines[-1]} {word}".strip()
    return lines


def as_drawn(line: str) -> str:
    """The glyphs from left to right. A Hebrew or Arabic name takes no next number with it."""
    if (marked := _NAME_END.sub(_LEFT_TO_RIGHT_MARK, line)) == line:
        return line
    from arabic_reshaper import reshape
    from bidi import get_display

    return str(get_display(reshape(marked), base_dir="L")).replace(_LEFT_TO_RIGHT_MARK, "")


@lru_cache(maxsize=2)
def band(text: str, width: int, height: int, is_foul: bool = False) -> np.ndarray:
    """The text, as large as it fits, in OpenCV's colour order."""
    for size in range(24, 9, -2):
        lines = _wrapped(text, _font(size), width - 24)
        if len(lines) * size * 1.25 <= height - 4:
            break
    picture = Image.new("RGB", (width, height), _FOUL_GROUND if is_foul else _GROUND)
    draw = ImageDraw.Draw(picture)
    for at, line in enumerate(lines):
        y = height / 2 + (at - (len(lines) - 1) / 2) * size * 1.25
        draw.text((width / 2, y), as_drawn(line), _INK, _font(size), anchor="mm")
    return np.asarray(picture)[..., ::-1]
