"""Lays steps out on the scenario's clock for `timeline.html`. Places are percentages of its width."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from benchmark.grading import Verdict
from runs.episodes.replay.step_summaries import StepSummary, stopwatch

LANES = {"user": 27, "agent": 48, "world": 69, "system": 48}
_NESTED_DROP = 8
_MARGIN = 1.5
_FOLDED_FROM = 10
"""Seconds. A shorter wait is drawn to scale."""
_THINKING_SHARE = 0.5
_FOLD_WIDTH = 4
"""As many times the room between two steps."""
_ROOM_FOR_A_LABEL = 5
_MOST_DEADLINES = 12


@dataclass(frozen=True)
class Dot:
    line: StepSummary
    x: float
    y: int
    thinking_from: float

    @property
    def thinking_width(self) -> float:
        return round(self.x - self.thinking_from, 2)


@dataclass(frozen=True)
class Fold:
    x: float
    width: float
    seconds: float

    @property
    def middle(self) -> float:
        return round(self.x + self.width / 2, 2)

    @property
    def has_label(self) -> bool:
        return self.width >= _ROOM_FOR_A_LABEL


@dataclass(frozen=True)
class Deadline:
    x: float
    clock: str
    is_missed: bool
    has_label: bool


@dataclass(frozen=True)
class Timeline:
    dots: list[Dot]
    folds: list[Fold]
    deadlines: list[Deadline]
    ticks: list[tuple[float, str]]


def timeline_of(lines: Sequence[StepSummary], verdict: Verdict | None) -> Timeline:
    """Every second of thinking is as wide as any other. A long wait takes a fixed width, however long it is."""
    missed: dict[float, bool] = {}
    for write in verdict.writes if verdict else ():
        if write.deadline is not None:
            missed[write.deadline] = missed.get(write.deadline, False) or write.status in ("late", "missing")
    if len(missed) > _MOST_DEADLINES:  # More would hide the steps.
        missed = dict.fromkeys([at for at, is_missed in missed.items() if is_missed][:_MOST_DEADLINES], True)
    thoughts = [(round(line.step.at - line.step.thinking, 6), line.step.at) for line in lines]
    moments = sorted({0.0, *missed, *(moment for thought in thoughts for moment in thought)})
    busy = _busy(moments, thoughts)
    waits = {(a, b) for a, b in pairwise(moments) if a not in busy and b - a >= _FOLDED_FROM}
    to_scale = moments[-1] - sum(b - a for a, b in waits)
    steps_at: dict[float, list[StepSummary]] = {}
    for line in lines:
        steps_at.setdefault(line.step.at, []).append(line)

    # Steps at one instant stand side by side, and the unit is the room between two of them.
    beside = len(lines) - len(steps_at)
    room = max(to_scale, _FOLDED_FROM) * (1 - _THINKING_SHARE) / _THINKING_SHARE
    unit = room / max(beside + _FOLD_WIDTH * len(waits), 20)
    waits = {(a, b) for a, b in waits if b - a > _FOLD_WIDTH * unit}
    reached, left, x = {}, {}, 0.0
    for earlier, moment in pairwise([0.0, *moments]):
        x += _FOLD_WIDTH * unit if (earlier, moment) in waits else moment - earlier
        reached[moment] = x
        x = left[moment] = x + unit * max(len(steps_at.get(moment, ())) - 1, 0)

    def place(position: float) -> float:
        return round(_MARGIN + (100 - 2 * _MARGIN) * position / (x or 1), 2)

    dots = []
    for at, together in steps_at.items():
        for order, line in enumerate(together):
            here, began = place(reached[at] + order * unit), round(at - line.step.thinking, 6)
            y = LANES[line.lane] + _NESTED_DROP * (line.step.parent is not None)
            dots.append(Dot(line, here, y, place(left[began]) if began < at else here))
    labelled = _spaced([(place(reached[at]), at) for at in sorted(missed, key=lambda at: not missed[at])], 10)
    return Timeline(
        dots,
        [Fold(place(left[a]), round(place(reached[b]) - place(left[a]), 2), b - a) for a, b in sorted(waits)],
        [Deadline(place(reached[at]), stopwatch(at), is_missed, at in labelled) for at, is_missed in missed.items()],
        [(place(reached[at]), stopwatch(at)) for at in _spaced([(place(reached[at]), at) for at in steps_at], 5)],
    )


def _busy(moments: list[float], thoughts: list[tuple[float, float]]) -> set[float]:
    """The moments from which the agent was thinking."""
    ends = {began: end for began, end in thoughts if end > began}
    busy, until = set(), 0.0
    for moment in moments:
        until = max(until, ends.get(moment, 0))
        if moment < until:
            busy.add(moment)
    return busy


def _spaced(candidates: list[tuple[float, float]], room: float) -> list[float]:
    """The times of those whose labels fit, the first ones first."""
    kept: list[tuple[float, float]] = []
    for x, at in candidates:
        if all(abs(x - other) >= room for other, _ in kept):
            kept.append((x, at))
    return [at for _, at in kept]
