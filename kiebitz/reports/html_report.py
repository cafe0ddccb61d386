"""One self-contained page about a game: no script, and nothing to fetch."""

import base64
from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from kiebitz.reports import chart, summary
from kiebitz.reports.wording import wording
from kiebitz.storage.outputs import new_file
from referee import Match, afterwards
from referee.afterwards import schnauz
from referee.events import Event, Middle, Show, Swap
from referee.timeline import Entry

if TYPE_CHECKING:
    from kiebitz.session.review import Review

_TITLES = {
    "schnauz": "Schnauz",
    "niet-twijfelen": "Niet twijfelen",
    "kraak-de-code": "Kraak de code",
}
_SUIT_SIGNS = {"c": "♣", "d": "♦", "h": "♥", "s": "♠"}
_COURT_LETTERS = {"en": "JQK", "de": "BDK", "nl": "BVH"}


def _open_cards(event: Event) -> list[tuple[str, ...]]:
    """The cards of a move that everyone saw. Notes such as card= can be secret, and stay out."""
    match event:
        case Middle(cards) | Show(_, cards):
            return [cards]
        case Swap(_, given, taken):
            return [given, taken]
    return []


def _round_starts(match: Match) -> dict[Entry, int]:
    played = schnauz.rounds(match) if match.game == "schnauz" else []
    return {each.first: number for number, each in enumerate(played, 1)}


def write_html(path: Path, review: "Review", name: str, language: str) -> None:
    """`name` is that of the file reviewed. Pictures pass through memory one at a time."""
    match, album = review.match, review.album
    ranks = dict(zip("JQK", _COURT_LETTERS[language], strict=True)) | {"T": "10"}

    def picture(time: float | None) -> str | None:
        data = album.get(time) if album else None
        return f"data:image/jpeg;base64,{base64.b64encode(data).decode()}" if data else None

    insights = afterwards.insights(match)
    hands = defaultdict(list)
    for insight in insights:
        if insight.kind == "hand":
            hands[insight.facts["round"]].append(insight)
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {
        "language": language,
        "say": lambda key, **values: wording(key, **values).text(language),
        "clock": summary.clock,
        "picture": picture,
        "open_cards": _open_cards,
        "is_inferred": summary.is_inferred,
        "card_text": lambda card: ranks.get(card[0], card[0]) + _SUIT_SIGNS.get(card[1:], ""),
    }
    parts = environment.get_template("report.html").generate(
        match=match,
        title=_TITLES[match.game],
        name=name,
        ending=summary.ending(match).text(language),
        entries=match.timeline.entries,
        round_starts=_round_starts(match),
        doubts=review.doubts,
        hands=hands,
        insights=[insight for insight in insights if insight.kind != "hand"],
        chart=chart.score_chart(match, language),
        frame=chart,
    )
    with new_file(path), path.open("w", encoding="utf-8", errors="replace") as file:
        file.writelines(parts)
