"""One RFC 5545 rule, entered at any point in time.

dateutil can only walk a rule from its start, and walks to the year 9999 if nothing matches. So it is asked only
which days of one year match, and the interval, the times of day and the count are applied here by arithmetic.

Times in this module are *wall seconds*: a day's ordinal times 86,400, plus the seconds on the clock.
"""

import calendar
import re
from array import array
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, datetime
from functools import cached_property, lru_cache
from itertools import groupby

from dateutil import rrule

from benchmark.apps.calendar_api.times import DAY
from benchmark.simulation import Json

HORIZON_YEARS = 200
_STRETCH = 366

_SECONDS_IN = {"HOURLY": 3600, "MINUTELY": 60, "SECONDLY": 1}
_FREQUENCIES = ("YEARLY", "MONTHLY", "WEEKLY", "DAILY", *_SECONDS_IN)
_WEEKDAYS = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
_BOUNDS = {
    "BYSECOND": (0, 59),
    "BYMINUTE": (0, 59),
    "BYHOUR": (0, 23),
    "BYMONTH": (1, 12),
    "BYMONTHDAY": (-31, 31),
    "BYYEARDAY": (-366, 366),
    "BYWEEKNO": (-53, 53),
    "BYSETPOS": (-366, 366),
    "COUNT": (1, 2**31),
    "INTERVAL": (1, 2**31),
}
_CLOCK_PARTS = (("BYHOUR", 3600, 24), ("BYMINUTE", 60, 60), ("BYSECOND", 1, 60))
_BYDAY = re.compile(rf"([+-]?[1-9]\d?)?({'|'.join(_WEEKDAYS)})")
_Day = tuple[int, Sequence[int]]
"""An ordinal, and the seconds of that day at which the rule fires."""


class Rule:
    """`parts` are the rule's names and values but UNTIL, which comes as wall seconds. Raises ValueError.

    With `counts_start`, the start is the first of COUNT occurrences even if the rule does not match it.
    """

    def __init__(self, parts: dict[str, str], start: int, until: int | None, *, counts_start: bool) -> None:
        if unknown := sorted(parts.keys() - {*_BOUNDS, "FREQ", "BYDAY", "WKST"}):
            raise ValueError(f"{unknown[0][:20]} is no part of a rule")
        if parts.get("FREQ") not in _FREQUENCIES:
            raise ValueError(f"FREQ is one of {', '.join(_FREQUENCIES)}")
        if parts.get("WKST", "MO") not in _WEEKDAYS:
            raise ValueError("WKST is a weekday such as MO")
        if "COUNT" in parts and until is not None:
            raise ValueError("COUNT and UNTIL cannot be combined")
        if "BYWEEKNO" in parts and parts["FREQ"] != "YEARLY":
            raise ValueError("BYWEEKNO needs FREQ=YEARLY")
        self._frequency, self._start, self._counts_start = parts["FREQ"], start, counts_start
        self._first_day = date.fromordinal(start // DAY)
        self._by = {name: _numbers(name, text) for name, text in parts.items() if name in _BOUNDS}
        self._interval = self._by.get("INTERVAL", (1,))[0]
        self._week_start = _WEEKDAYS.index(parts.get("WKST", "MO"))
        self._filter = self._day_filter(parts.get("BYDAY"))
        self._unit = _SECONDS_IN.get(self._frequency, DAY)
        # What follows is learnt as the rule is used. Episodes share it, and it never changes an answer.
        self._times_by_phase: dict[int, Sequence[int]] = {}
        horizon = date(self._first_day.year + HORIZON_YEARS + 1, 1, 1).toordinal() * DAY - 1
        left = self._by["COUNT"][0] - counts_start if "COUNT" in self._by else None
        self._last = start if left == 0 else min(horizon, horizon if until is None else until)
        self._counted = start // DAY - 1, left or None
        self._stretch: tuple[int, dict[int, Sequence[int]]] = -1, {}

    @property
    def many_a_day(self) -> bool:
        return self._unit < DAY or len(self._offsets) > 1

    def since(self, low: int, high: int) -> Iterator[int]:
        """Occurrences from `low` to `high`, both included."""
        low = latest = max(low, self._start)
        for day, times in self._days(low // DAY, min(high, self._last) // DAY):
            if times:
                self._count_through(day)
            for position in range(bisect_left(times, low - day * DAY), len(times)):
                if (wall := day * DAY + times[position]) > min(high, self._last):
                    return
                yield (latest := wall)
        # A rule that has been seen to match nothing more is not searched again.
        if high >= self._last:
            self._last = min(self._last, latest)

    def includes(self, wall: int) -> bool:
        """For asking day after day, which `since` would each time start afresh."""
        day, second = divmod(wall, DAY)
        first, days = self._stretch
        if not first <= day < first + _STRETCH:
            if not self._start <= wall <= self._last:
                return False
            self._count_through(day + _STRETCH)
            self._stretch = first, days = day, dict(self._days(day, day + _STRETCH))
        times = days.get(day, ())
        position = bisect_left(times, second)
        return self._start <= wall <= self._last and position < len(times) and times[position] == second

    def _count_through(self, last_day: int) -> None:
        """Bring `_last` forward if COUNT runs out by that day. Each day is counted once, and as a whole."""
        counted, left = self._counted
        if left is None or last_day <= counted:
            return
        for day, times in self._days(counted + 1, last_day):
            past = bisect_left(times, self._start + self._counts_start - day * DAY)
            if past + left <= len(times):
                self._last = min(self._last, day * DAY + times[past + left - 1])
                self._counted = day, None
                return
            left -= len(times) - past
        self._counted = last_day, left

    def _days(self, first: int, last: int) -> Iterator[_Day]:
        if first > last or not self._offsets:
            return
        # Whole periods are read, because BYSETPOS counts within them.
        margin = {"YEARLY": 366, "MONTHLY": 31, "WEEKLY": 7}.get(self._frequency, 0) if "BYSETPOS" in self._by else 0
        for period, days in groupby(self._matching(first - margin, last + margin), self._period):
            if self._unit < DAY:
                yield period, self._times_within(period)
            elif (period - self._first_period) % self._interval == 0:
                yield from (chosen for chosen in self._chosen(list(days)) if first <= chosen[0] <= last)

    def _matching(self, first: int, last: int) -> Iterator[int]:
        for year in range(date.fromordinal(first).year, date.fromordinal(last).year + 1):
            new_year = date(year, 1, 1).toordinal()
            days = _days_of_year(self._filter, _year_like(year))
            for offset in days[bisect_left(days, first - new_year) : bisect_left(days, last - new_year + 1)]:
                yield new_year + offset

    def _period(self, ordinal: int) -> int:
        if self._frequency == "WEEKLY":
            return (ordinal - 1 - self._week_start) // 7
        if self._frequency not in ("MONTHLY", "YEARLY"):
            return ordinal
        day = date.fromordinal(ordinal)
        return day.year if self._frequency == "YEARLY" else day.year * 12 + day.month

    @cached_property
    def _first_period(self) -> int:
        return self._period(self._start // DAY)

    def _chosen(self, days: list[int]) -> list[_Day]:
        times = self._offsets
        if "BYSETPOS" not in self._by or self._frequency == "DAILY":
            return [(day, times) for day in days]
        places = (divmod(place, len(times)) for place in self._places(len(days) * len(times)))
        return [(days[day], [times[time] for _, time in same]) for day, same in groupby(places, lambda p: p[0])]

    def _places(self, size: int) -> list[int]:
        return sorted(
            {place - 1 if place > 0 else size + place for place in self._by["BYSETPOS"] if abs(place) <= size}
        )

    @cached_property
    def _offsets(self) -> Sequence[int]:
        """Seconds from the beginning of a day, or of a shorter period, to each occurrence in it."""
        offsets = [0]
        for name, size, count in _CLOCK_PARTS:
            if size < self._unit:
                values = self._by.get(name, (self._start // size % count,))
                offsets = [offset + value * size for offset in offsets for value in values]
        if "BYSETPOS" in self._by and self._frequency in ("DAILY", *_SECONDS_IN):
            offsets = [offsets[place] for place in self._places(len(offsets))]
        return array("i", offsets)

    def _times_within(self, day: int) -> Sequence[int]:
        step = self._unit * self._interval
        phase = (self._start - self._start % self._unit - day * DAY) % step
        if phase >= DAY:
            return ()
        if phase not in self._times_by_phase:
            periods: Sequence[int] = range(phase, DAY, step)
            for name, size, count in _CLOCK_PARTS:
                if size >= self._unit and name in self._by:
                    allowed = set(self._by[name])
                    periods = [period for period in periods if period // size % count in allowed]
            if self._unit > 1 or not isinstance(periods, range):
                periods = array("i", [period + offset for period in periods for offset in self._offsets])
            self._times_by_phase[phase] = periods
        return self._times_by_phase[phase]

    def _day_filter(self, by_day: str | None) -> tuple[tuple[str, object], ...]:
        """dateutil's arguments for a yearly rule that matches the same days."""
        names = ("BYMONTH", "BYMONTHDAY", "BYYEARDAY", "BYWEEKNO")
        chosen: dict[str, object] = {name.lower(): self._by[name] for name in names if name in self._by}
        if by_day is not None:
            chosen["byweekday"] = tuple(self._weekday(text) for text in sorted(set(by_day.split(","))))
        elif chosen.keys() <= {"bymonth"}:
            if self._frequency in ("YEARLY", "MONTHLY"):
                chosen["bymonthday"] = self._first_day.day
            else:
                chosen["byweekday"] = self._first_day.weekday() if self._frequency == "WEEKLY" else range(7)
            if self._frequency == "YEARLY":
                chosen.setdefault("bymonth", self._first_day.month)
        if self._frequency == "MONTHLY":
            chosen.setdefault("bymonth", range(1, 13))
        return (("wkst", self._week_start), *chosen.items())

    def _weekday(self, text: str) -> tuple[int, int | None]:
        if not (match := _BYDAY.fullmatch(text)):
            raise ValueError("BYDAY lists weekdays such as MO, 2TU or -1FR")
        nth = int(match[1]) if match[1] else None
        most = {"MONTHLY": 5, "YEARLY": 5 if "BYMONTH" in self._by else 53}.get(self._frequency, 0)
        if nth and abs(nth) > most:
            raise ValueError(f"BYDAY={text} names no day of a {self._frequency} rule")
        return _WEEKDAYS.index(match[2]), nth


def _numbers(name: str, text: str) -> tuple[int, ...]:
    low, high = _BOUNDS[name]
    items = text.split(",") if name.startswith("BY") else [text]
    if all(re.fullmatch(r"[+-]?[0-9]{1,10}", item) for item in items):
        numbers = sorted({int(item) for item in items})
        if low <= numbers[0] and numbers[-1] <= high and not (low and 0 in numbers):
            return tuple(numbers)
    raise ValueError(f"{name} takes whole numbers from {low} to {high}{', but not 0' if low < 0 else ''}")


def _shape(year: int) -> tuple[int, bool, bool]:
    return calendar.weekday(year, 1, 1), calendar.isleap(year), calendar.isleap(year - 1)


_YEARS_BY_SHAPE = {_shape(year): year for year in range(2001, 2029)}


@lru_cache(maxsize=4096)
def _year_like(year: int) -> int:
    """A year with the same weekdays and week numbers, so that a rule is expanded for at most 21 years."""
    return _YEARS_BY_SHAPE[_shape(year)]


@lru_cache(maxsize=4096)
def _days_of_year(day_filter: tuple[tuple[str, Json], ...], year: int) -> Sequence[int]:
    """Counted from 0."""
    chosen = dict(day_filter)
    new_year = datetime(year, 1, 1)  # noqa: DTZ001
    days: set[int] = set()
    groups = [chosen.pop("byweekday", None)]
    if isinstance(weekdays := groups[0], tuple):
        # dateutil intersects plain and numbered weekdays where the RFC joins them, so they are asked for apart.
        plain = [day for day, nth in weekdays if nth is None]
        usual = [rrule.weekday(day, nth) for day, nth in weekdays if nth and nth not in (5, 53)]
        rare = [[rrule.weekday(day, nth)] for day, nth in weekdays if nth in (5, 53)]
        groups = [group for group in (plain, usual, *rare) if group]
    for weekday in groups:
        # The interval ends the walk after one year. A 53rd weekday can lie outside dateutil's tables.
        with suppress(IndexError):
            found = rrule.rrule(rrule.YEARLY, new_year, interval=10_000, byweekday=weekday, **chosen)
            days.update((day - new_year).days for day in found)
    return array("h", sorted(days))
