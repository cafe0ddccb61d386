"""Living films of the number games, judged from picture and sound with nothing typed."""

import json
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

from datasets.sounds import tracks
from datasets.sounds.recordings import Recording
from datasets.sounds.tracks import Spoken
from kiebitz.audio import listening
from kiebitz.session.review import review_video
from kiebitz.session.table import Table
from referee import Match, Message, read_record
from referee.events import Call, Claim, Guess
from referee.outcomes import Verdict

DECIBELS = 10
# Seconds between a move and its counterpart in the other record, and from a doubt to its question.
_SAME_MOVE, _ASKED_WITHIN = 3.5, 8.0


def true_calls(truth: Match, seed: int) -> list[tuple[float, str]]:
    """Every number and doubt, said around its move. A film's own calls are taps: late or lost."""
    rng, calls = Random(seed), []
    for entry in truth.timeline.entries:
        event, time = entry.event, (entry.time or 0) + rng.uniform(-0.8, 0.4)
        if entry.time and isinstance(event, Claim | Guess):
            calls.append((time, str(event.number)))
        elif entry.time and isinstance(event, Call) and event.word == "doubt":
            calls.append((time, event.word))
    return calls


def _seconds(video: Path) -> float:
    return float(json.loads(video.with_suffix(".json").read_text("utf-8"))["seconds"])


def dubbed(
    video: Path, out: Path, language: str, seed: int, recorded: Sequence[Recording]
) -> list[Spoken]:
    """Voices that the listener was tuned on speak only the numbers that no other has."""
    held_out = {one.call for one in recorded if one.is_held_out(language)}
    cast = [one for one in recorded if one.is_held_out(language) or one.call not in held_out]
    seconds = _seconds(video)
    calls = true_calls(read_record(video.with_suffix(".txt")), seed)
    sound, spoken = tracks.sound_track(calls, seconds, language, seed, cast, DECIBELS)
    tracks.dub(video, sound, out)
    return spoken


def _verdicts(match: Match) -> Iterator[tuple[float, Verdict]]:
    for entry in match.timeline.entries:
        if not entry.dropped and (verdict := entry.ruling.outcome(Verdict)):
            yield entry.time or 0, verdict


@dataclass
class _Onlooker:
    """Notes which moments are asked about, and when verdicts are written. Nobody answers."""

    questions: dict[int, float] = field(default_factory=dict)
    verdicts: dict[float, float] = field(default_factory=dict)

    def attend(self, table: Table) -> None:
        if question := table.questions.open:
            asked = table.camera.watcher.follower.asker.asked if table.camera else None
            self.questions.setdefault(question.serial, asked.time if asked else table.now)
        for time, _ in _verdicts(table.match):
            self.verdicts.setdefault(time, table.now)


def _judge_verdicts(truth: Match, seen: Match, asked: Sequence[float]) -> Counter[str]:
    counts, left = Counter[str](), dict(_verdicts(seen))
    for time, true in _verdicts(truth):
        near = min(left, key=lambda other: abs(other - time), default=None)
        found = left.pop(near) if near is not None and abs(near - time) < _SAME_MOVE else None
        if any(-_SAME_MOVE < other - time < _ASKED_WITHIN for other in asked):
            outcome = "doubts with a question"
        elif not found:
            outcome = "doubts missed"
        elif (found.is_bluff, found.collector) == (true.is_bluff, true.collector):
            outcome = "doubts settled right"
        else:
            outcome = "wrong verdicts"
        counts.update(["doubts", outcome])
    return counts + Counter({"verdicts with no doubt": len(left)})


def _judge_calls(seen: Match, spoken: Sequence[Spoken]) -> Counter[str]:
    """A false call is in the record though nobody made it then: talk, or another number."""
    counts = Counter({"calls": len(spoken), "by real people": 0, "false calls": 0})
    counts["by real people"] = sum(one.voice.startswith("real") for one in spoken)
    for entry in seen.timeline.entries:
        event = entry.event
        if isinstance(event, Claim | Guess) and event.number is not None:
            call = str(event.number)
        elif isinstance(event, Call) and entry.notes.get("source") == "heard":
            call = event.word
        else:
            continue
        near = (one.call for one in spoken if abs(one.end - (entry.time or 0)) < _ASKED_WITHIN)
        counts["calls recorded right" if call in near else "false calls"] += not entry.dropped
    return counts


def _warn(message: Message) -> None:
    print(message.text(), file=sys.stderr)


def judged(
    video: Path, language: str, seed: int, recorded: Sequence[Recording], folder: Path
) -> tuple[Counter[str], list[float]]:
    """The counts, and the seconds of film from each turned card to its verdict.

    The dubbed film, its log of observations and its record are left in `folder`.
    """
    truth, out, onlooker = read_record(video.with_suffix(".txt")), folder / video.name, _Onlooker()
    out.unlink(missing_ok=True)
    spoken = dubbed(video, out, language, seed, recorded)
    seen = review_video(
        out,
        Match(truth.game, truth.players, truth.rules),
        [],
        language,
        _warn,
        listen=lambda table: listening.attach(table, out, _warn),
        observations=out.with_suffix(".jsonl"),
        attend=onlooker.attend,
    ).match
    out.with_suffix(".txt").write_text(seen.record, "utf-8")
    counts = Counter(films=1, seconds=round(_seconds(video)), questions=len(onlooker.questions))
    counts["right scores"] = int(seen.scores == truth.scores)
    counts.update(_judge_verdicts(truth, seen, [*onlooker.questions.values()]))
    counts.update(_judge_calls(seen, spoken))
    delays = [
        min(written) - time
        for time, _ in _verdicts(truth)
        if (written := [at for of, at in onlooker.verdicts.items() if abs(of - time) < _SAME_MOVE])
    ]
    return counts, delays
