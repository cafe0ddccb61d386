"""Results as text, JSON and CSV."""

import math
from collections.abc import Sequence
from textwrap import fill
from typing import TYPE_CHECKING, Any

from kiebitz.games.page_parts.base import house_rule
from kiebitz.i18n.phrases import phrase
from kiebitz.storage.questions import OpenQuestion
from referee import Foul, Match, Message, View, rule_words
from referee.afterwards import Insight, insights
from referee.cards import NUMBERS
from referee.events import Lose
from referee.explaining import factors_by_shape
from referee.game import Game
from referee.messages import say
from referee.number_deck import DEFAULT_DECK, numbers_of
from referee.timeline import Entry

if TYPE_CHECKING:
    from kiebitz.session.review import Review

_TEXT_WIDTH = 88


def clock(seconds: float) -> str:
    return f"{int(seconds // 60)}:{int(seconds % 60):02}"


def _foul_json(foul: Foul, language: str) -> dict[str, Any]:
    time = {} if foul.time is None else {"time": foul.time}
    said = {"player": foul.player, "rule": foul.rule, "message": foul.text(language)}
    return {"line": foul.line, **time, **said}


def _result(match: Match) -> dict[str, Any]:
    keys = ("game", "finished", "winners", "scores")
    return {key: getattr(match, key) for key in keys}


def _insight_json(insight: Insight, language: str) -> dict[str, Any]:
    time = {} if insight.time is None else {"time": insight.time}
    about = {"kind": insight.kind, "line": insight.line, **time, "player": insight.player}
    return {**about, **insight.facts, "message": insight.message.text(language)}


def question_json(question: OpenQuestion, language: str) -> dict[str, Any]:
    answers = [{"answer": one.text(language), "lines": list(one.lines)} for one in question.answers]
    said = {"time": round(question.time, 1), "message": question.listed.text(language)}
    return said | ({"answers": answers} if answers else {})


def question_rows(question: OpenQuestion, language: str) -> list[str]:
    mark = "*" if question.is_remark else "?"
    asked = f"{clock(question.time):>12} {mark} {question.listed.text(language)}"
    return [asked, *(f"{'':>15}{line}" for line in question.settling_lines(language))]


def counts_from_first_deal(review: "Review") -> bool:
    """A video cannot show whether lives were lost before it began."""
    return bool(review.log) and "lives" in review.match.rules


def review_json(review: "Review", language: str) -> dict[str, Any]:
    match, games = review.match, [review_json(game, language) for game in review.games]
    return _result(match) | {
        "certain": review.certain,
        "fouls": [_foul_json(foul, language) for foul in match.fouls],
        "unsure": [question_json(question, language) for question in review.questions],
        "afterwards": [_insight_json(insight, language) for insight in insights(match)],
        **({"games": games} if games else {}),
    }


def standings_line(view: View, language: str) -> str:
    standings = view.standings.items()
    return " | ".join(f"{name}: {standing.text(language)}" for name, standing in standings)


def score_line(match: Match, language: str) -> str:
    return standings_line(match.view, language)


def ending(match: Match) -> Message:
    if match.finished:
        return say("move.wins", players=match.winners, count=len(match.winners))
    return phrase("review.unfinished", waiting=match.view.waiting)


def is_inferred(entry: Entry) -> bool:
    return entry.notes.get("inferred") == "yes"


def marked(said: Sequence[Message], entry: Entry | None) -> list[Message]:
    """What is said of one move, with a mark after the move's own sentences if it is a guess."""
    if not (said and entry and is_inferred(entry)):
        return list(said)
    # Each loser has a sentence.
    count = len(entry.event.players) if isinstance(entry.event, Lose) else 1
    return [*(phrase("name.guess", text=one) for one in said[:count]), *said[count:]]


def ruling_text(entry: Entry, language: str) -> str:
    """With the foul of a move that was allowed, and the mark of one that was inferred."""
    ruling = entry.ruling
    unsaid = [foul.message for foul in ruling.fouls if foul.message not in ruling.said]
    return " ".join(message.text(language) for message in marked([*ruling.said, *unsaid], entry))


def _row(line: int, time: float | None, mark: str, text: str) -> str:
    place = str(line) if time is None else f"{line} ({clock(time)})"
    return f"{place:>12} {mark} {text}"


def _unsure_rows(review: "Review", language: str, has_record: bool) -> list[str]:
    lines = []
    for key, listed in ("unsure", review.open_questions), ("remarks", review.remarks):
        heading = phrase(f"report.{key}").text(language)
        if key == "unsure" and review.can_be_answered:
            lines += ["", f"{heading}: {phrase('report.unsure-note').text(language)}"]
            lines += [] if has_record else [phrase("review.write-record").text(language)]
        elif listed:
            lines += ["", f"{heading}:"]
        lines += (row for question in listed for row in question_rows(question, language))
    return lines


def review_text(review: "Review", language: str, has_record: bool = False) -> str:
    if len(review.games) > 1:
        return "\n\n".join(
            f"{phrase('review.game', number=number).text(language)}\n"
            f"{review_text(game, language, has_record)}"
            for number, game in enumerate(review.games, 1)
        )
    match, lines = review.match, []
    for entry in match.timeline.entries:
        if text := ruling_text(entry, language):
            mark = "!" if entry.ruling.fouls else "~" if is_inferred(entry) else " "
            lines.append(_row(entry.line, entry.time, mark, text))
    if found := insights(match):
        lines += ["", phrase("report.afterwards").text(language)]
        lines += [_row(each.line, each.time, " ", each.message.text(language)) for each in found]
    lines += _unsure_rows(review, language, has_record)
    lines += ["", phrase("review.fouls", count=len(match.fouls)).text(language)]
    for foul in match.fouls:
        where = phrase("review.foul", line=foul.line).text(language)
        lines.append(f"  {where} {foul.text(language)}")
    if review.seats:
        # A bearing of 0 is at three o'clock.
        hours = ((name, round(at / math.tau * 12 + 2) % 12 + 1) for name, at in review.seats)
        seats = [phrase("review.seat", player=name, hour=hour) for name, hour in hours]
        lines.append(phrase("review.seats", seats=seats).text(language))
    lines += [phrase("watch.from-first-deal").text(language)] * counts_from_first_deal(review)
    lines += [score_line(match, language), ending(match).text(language)]
    return "\n".join(lines + [phrase("review.uncertain").text(language)] * (not review.certain))


def _shapes(language: str) -> list[str]:
    """The standard deck's numbers, by shape."""
    lines = [f"{phrase('handout.key-factors').text(language)}:"]
    for shape, count in factors_by_shape(DEFAULT_DECK).items():
        name, factors = (say(k).text(language) for k in (f"a-shape.{shape}", f"factors.{count}"))
        numbers = " ".join(map(str, sorted(numbers_of(DEFAULT_DECK, shape))))
        lines.append(f"  {factors}, {name}: {numbers}")
    return [*lines, ""]


def rules_text(game: type[Game], language: str) -> str:
    parts = (say(f"{part}.{game.name}") for part in ("how-to-play", "example"))
    how_to_play = "\n".join(part.text(language) for part in parts if part.exists)
    lines = [
        *(f"{fill(part, _TEXT_WIDTH)}\n" for part in how_to_play.splitlines() if part.strip()),
        *(_shapes(language) if game.deck_kind == NUMBERS else ()),
        say("house-rule.heading").text(language),
    ]
    for name, values in game.house_rules.items():
        label, usual = house_rule(name, values[0])
        lines.append("  " + phrase("name.rule", label=label, usual=usual).text(language))
        default = "=".join(rule_words.typed(word, language) for word in (name, values[0]))
        lines.append(f"    {default}  ({say(f'house-rule.{name}').text(language)})")
    return "\n".join(lines)
