"""One self-contained page about a game: no script, and nothing to fetch."""

import base64
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from kiebitz.i18n.phrases import phrase
from kiebitz.reports import chart, summary
from kiebitz.reports.season import game_title
from kiebitz.reports.templating import template
from kiebitz.storage.safe_writing import drafting
from referee import Match, Message, afterwards
from referee.afterwards import schnauz
from referee.events import Event, Middle, Show, Swap
from referee.schnauz.game import Schnauz
from referee.timeline import Entry

if TYPE_CHECKING:
    from kiebitz.session.review import Review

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
    played = schnauz.rounds(match) if isinstance(match.timeline.game, Schnauz) else []
    return {each.first: number for number, each in enumerate(played, 1)}


def html_parts(
    review: "Review",
    name: str,
    language: str,
    for_page: bool = False,
) -> Iterator[str]:
    """The report, piece by piece, so that its pictures pass through memory one at a time.

    `for_page` numbers the moves as the page does. Else they go by the record's lines.
    """
    match, album = review.match, review.album
    ranks = dict(zip("JQK", _COURT_LETTERS[language], strict=True)) | {"T": "10"}

    def picture(time: float | None) -> str | None:
        data = album.get(time) if album else None
        return f"data:image/jpeg;base64,{base64.b64encode(data).decode()}" if data else None

    def words(*messages: Message) -> str:
        told = map(match.by_move_numbers, messages) if for_page else messages
        return " ".join(message.text(language) for message in told)

    def place(line: int) -> str:
        if for_page and (entry := match.timeline.entry_on(line)):
            return words(phrase("report.move", number=entry.number))
        return words(phrase("report.line", line=line))

    insights = afterwards.insights(match)
    hands = defaultdict(list)
    for insight in insights:
        if insight.kind == "hand":
            hands[insight.facts["round"]].append(insight)
    helpers = {
        "words": words,
        "place": place,
        "clock": summary.clock,
        "picture": picture,
        "open_cards": _open_cards,
        "is_inferred": summary.is_inferred,
        "card_text": lambda card: ranks.get(card[0], card[0]) + _SUIT_SIGNS.get(card[1:], ""),
    }
    return template("report.html", language, **helpers).generate(
        match=match,
        title=game_title(match.game),
        chart_title=words(chart.title(match.game)),
        unsure_note="report.unsure-page-note" if for_page else "report.unsure-note",
        name=name,
        ending=summary.ending(match).text(language),
        entries=match.timeline.entries,
        round_starts=_round_starts(match),
        questions=review.open_questions,
        can_be_answered=review.can_be_answered,
        remarks=review.remarks,
        counts_from_first_deal=summary.counts_from_first_deal(review),
        is_certain=review.certain,
        hands=hands,
        insights=[insight for insight in insights if insight.kind != "hand"],
        chart=chart.score_chart(match, language),
        frame=chart,
    )


def write_html(path: Path, review: "Review", name: str, language: str) -> None:
    """`name` is that of the file reviewed."""
    parts = html_parts(review, name, language)
    with drafting(path) as draft, draft.open("w", encoding="utf-8", errors="replace") as file:
        file.writelines(parts)
