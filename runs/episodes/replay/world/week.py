"""Lays a week of events out for `runs/episodes/replay/world/week.html`. Across is in percent, and down in pixels."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Any

from runs.episodes.replay.world.state import Mark

HOUR_HEIGHT = 29
MOST_IN_A_DAY = 24
_WORKING_HOURS = (8, 18)
_LOWEST_BOX = 16
_DAY = timedelta(days=1)
_WEEKEND_WIDTH = 0.4
"""Of an empty Saturday or Sunday, against any other day."""
_FOCUS_WIDTH = 2.2


@dataclass(frozen=True)
class Entry:
    """Times are on the wall. `role` is `event`, `before` for where one was, or `expected` for where one should be.

    answer: what the calendar's owner has said to an invitation, unless they have accepted it.
    """

    title: str
    start: datetime
    end: datetime
    role: str = "event"
    mark: Mark | None = None
    is_open: bool = False
    query: str = ""
    answer: str = ""

    @property
    def is_all_day(self) -> bool:
        return self.end - self.start >= _DAY - timedelta(hours=1)

    def is_on(self, day: date) -> bool:
        midnight = datetime.combine(day, time())
        return self.start < midnight + _DAY and (self.end > midnight or self.start >= midnight)


@dataclass(frozen=True)
class Box:
    entry: Entry
    x: float
    y: int
    width: float
    height: int


@dataclass(frozen=True)
class Day:
    date: date
    x: float
    width: float
    hidden: int


def lay_out(monday: date, entries: list[Entry], now: datetime) -> dict[str, Any]:
    days = [monday + offset * _DAY for offset in range(7)]
    by_day = {day: sorted((e for e in entries if e.is_on(day)), key=_is_plain) for day in days}
    weights = [_weight(day, by_day[day]) for day in days]
    timed = {day: [e for e in by_day[day][:MOST_IN_A_DAY] if not e.is_all_day] for day in days}
    whole = {day: [e for e in by_day[day][:MOST_IN_A_DAY] if e.is_all_day] for day in days}
    spans = [_hours(entry, day) for day in days for entry in timed[day]]
    first = int(min([_WORKING_HOURS[0], *(start for start, _ in spans)]))
    last = -int(-max([_WORKING_HOURS[1], *(end for _, end in spans)]) // 1)
    top = 26 + (_LOWEST_BOX + 2) * max(map(len, whole.values()))

    def down(hour: float) -> int:
        return round(top + (hour - first) * HOUR_HEIGHT)

    columns, boxes, x = [], [], 0.0
    for day, weight in zip(days, weights, strict=True):
        width = 100 * weight / sum(weights)
        columns.append(Day(day, round(x, 2), round(width, 2), max(len(by_day[day]) - MOST_IN_A_DAY, 0)))
        for row, entry in enumerate(whole[day]):
            boxes.append(Box(entry, round(x, 2), 24 + (_LOWEST_BOX + 2) * row, round(width, 2), _LOWEST_BOX))
        for entry, lane, lanes in _side_by_side(timed[day]):
            start, end = map(down, _hours(entry, day))
            left, height = x + width * lane / lanes, max(end - start, _LOWEST_BOX)
            boxes.append(Box(entry, round(left, 2), start, round(width / lanes, 2), height))
        x += width
    hour = now.hour + now.minute / 60
    return {
        "days": columns,
        "boxes": boxes,
        "hours": [(hour, down(hour)) for hour in range(first, last)],
        "height": down(last) + 4,
        "today": now.date(),
        "now_y": down(hour) if first <= hour <= last else None,
    }


def _is_plain(entry: Entry) -> bool:
    return entry.role == "event" and entry.mark is None and not entry.is_open


def _weight(day: date, entries: list[Entry]) -> float:
    if any(entry.is_open or entry.role == "expected" for entry in entries):
        return _FOCUS_WIDTH
    return _WEEKEND_WIDTH if day.weekday() >= 5 and not entries else 1


def _hours(entry: Entry, day: date) -> tuple[float, float]:
    start, end = ((moment - datetime.combine(day, time())) / timedelta(hours=1) for moment in (entry.start, entry.end))
    return max(start, 0), min(max(end, start + 0.5), 24)


def _side_by_side(entries: list[Entry]) -> Iterator[tuple[Entry, int, int]]:
    """Each with its lane, and how many lanes the entries that overlap it share."""
    cluster: list[tuple[Entry, int]] = []
    ends: list[datetime] = []
    for entry in sorted(entries, key=lambda entry: entry.start):
        if ends and entry.start >= max(ends):
            yield from ((earlier, lane, len(ends)) for earlier, lane in cluster)
            cluster, ends = [], []
        lane = next((lane for lane, end in enumerate(ends) if end <= entry.start), len(ends))
        ends[lane : lane + 1] = [max(entry.end, entry.start + timedelta(minutes=30))]
        cluster.append((entry, lane))
    yield from ((earlier, lane, len(ends)) for earlier, lane in cluster)
