"""A series: the RRULE, EXRULE, RDATE and EXDATE lines of an event, expanded lazily in its time zone."""

import heapq
import re
from bisect import bisect_left
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from functools import lru_cache
from itertools import groupby
from zoneinfo import ZoneInfo

from benchmark.apps.calendar_api.errors import malformed
from benchmark.apps.calendar_api.recurrence_rule import Rule
from benchmark.apps.calendar_api.times import DAY, YEARS, clamped, instant, is_date, read_zone, written

MOST_RULES = 10
_LONGEST_EXCLUDED_RUN = 3660
_EPOCH = date(1970, 1, 1).toordinal() * DAY
_VALUE = re.compile(r"\d{8}(T\d{6}Z?)?", re.ASCII)
_DAYLIGHT_SHIFT = 2 * 3600


class Series:
    """The instants at which an event's occurrences start. `zone` is the calendar's for an all-day event."""

    def __init__(self, lines: tuple[str, ...], start: str, end: str, zone: str) -> None:
        self._zone, self._all_day = ZoneInfo(zone), is_date(start)
        self._first = instant(start, zone)
        self._start = self._wall(self._first)
        self._length = instant(end) - instant(start)
        self._rules: list[Rule] = []
        self._excluding_rules: list[Rule] = []
        self._added, self._excluded = [self._first], set[int]()
        for position, line in enumerate(lines):
            try:
                self._read(line.strip())
            except ValueError as fault:
                expected = f"an RFC 5545 recurrence line ({fault})"
                example = "RRULE:FREQ=WEEKLY;BYDAY=MO,WE;COUNT=10"
                raise malformed(f"recurrence.{position}", line, expected, example) from None
        self._added.sort()

    def starts(self, low: int, high: int) -> Iterator[int]:
        """In order, from `low` up to but not including `high`."""
        low, high = clamped(low), clamped(high)
        added = self._added[bisect_left(self._added, low) : bisect_left(self._added, high)]
        excluded_run = 0
        for start, _ in groupby(heapq.merge(added, *(self._instants(rule, low, high) for rule in self._rules))):
            if self._excluding_rules and self._ruled_out(start):
                excluded_run += 1
                if excluded_run > _LONGEST_EXCLUDED_RUN:
                    return
            elif start not in self._excluded:
                excluded_run = 0
                yield start

    def overlapping(self, low: int, high: int, not_before: int) -> Iterator[int]:
        """Starts of the occurrences that end after `low` and start before `high`."""
        earliest = low - self._length - (_DAYLIGHT_SHIFT if self._all_day else -1)
        return (start for start in self.starts(max(earliest, not_before), high) if self.end(start) > low)

    def includes(self, start: int) -> bool:
        return next(self.starts(start, start + 1), None) == start

    def end(self, start: int) -> int:
        if self._all_day:
            return self._instant(self._wall(start) // DAY * DAY + self._length)
        return start + self._length

    def moments(self, start: int) -> tuple[str, str]:
        """An occurrence's start and end as a record stores them."""
        first, last = written(start, self._zone.key), written(self.end(start), self._zone.key)
        return (first[:10], last[:10]) if self._all_day else (first, last)

    def _instants(self, rule: Rule, low: int, high: int) -> Iterator[int]:
        first = min(self._wall(low), self._wall(low - _DAYLIGHT_SHIFT) + _DAYLIGHT_SHIFT)
        for wall in rule.since(first, self._wall(high) + _DAYLIGHT_SHIFT):
            start = self._instant(wall)
            # A time that the clocks skip moves on by the gap, unless the rule fires again that day.
            if rule.many_a_day and self._wall(start) != wall:
                continue
            if start >= high:
                return
            if start >= max(low, self._first):
                yield start

    def _ruled_out(self, start: int) -> bool:
        wall = self._wall(start)
        return any(rule.includes(wall) for rule in self._excluding_rules)

    def _read(self, line: str) -> None:
        head, _, body = line.partition(":")
        name, *parameters = head.split(";")
        name, body = name.upper(), body.upper()
        if name in ("RRULE", "EXRULE"):
            (self._rules if name == "RRULE" else self._excluding_rules).append(self._rule(body, name == "RRULE"))
            if len(self._rules) + len(self._excluding_rules) > MOST_RULES:
                raise ValueError(f"an event has at most {MOST_RULES} rules")
            if self._excluding_rules and any(rule.many_a_day for rule in self._rules):
                raise ValueError("EXRULE cannot be combined with a rule that fires more than once a day")
        elif name in ("RDATE", "EXDATE"):
            named = [value[len("TZID=") :].strip('"') for value in parameters if value.upper().startswith("TZID=")]
            zone = ZoneInfo(read_zone("the TZID in recurrence", named[0])) if named else self._zone
            starts = [self._listed(value, zone) for value in body.split(",")]
            (self._added.extend if name == "RDATE" else self._excluded.update)(starts)
        else:
            raise ValueError("it begins with RRULE:, EXRULE:, RDATE or EXDATE; the times go in start and end")

    def _rule(self, body: str, counts_start: bool) -> Rule:
        pairs = [part.partition("=")[::2] for part in body.removesuffix(";").split(";")]
        parts = dict(pairs)
        if len(parts) < len(pairs):
            raise ValueError("no part may be repeated")
        until = None
        if (text := parts.pop("UNTIL", None)) is not None:
            last = _parsed(text)
            if last.tzinfo and not self._all_day:
                until = self._wall(clamped(int(last.timestamp())))
            else:
                until = _wall_of(last) + (0 if "T" in text else DAY - 1)
        if self._all_day:
            parts = {name: value for name, value in parts.items() if name not in ("BYHOUR", "BYMINUTE", "BYSECOND")}
        rule = Rule(parts, self._start, until, counts_start=counts_start)
        if self._all_day and rule.many_a_day:
            raise ValueError("an all-day event repeats at most daily")
        return rule

    def _listed(self, text: str, zone: ZoneInfo) -> int:
        listed = _parsed(text)
        if listed.year not in YEARS:
            raise ValueError(f"years are from {YEARS[0]} to {YEARS[-1]}")
        if self._all_day or "T" not in text:
            return self._instant(listed.toordinal() * DAY + self._start % DAY)
        return int(listed.replace(tzinfo=listed.tzinfo or zone).timestamp())

    def _wall(self, at: int) -> int:
        return _wall_of(datetime.fromtimestamp(at, self._zone))

    def _instant(self, wall: int) -> int:
        return int((datetime(1970, 1, 1, tzinfo=self._zone) + timedelta(seconds=wall - _EPOCH)).timestamp())


@lru_cache(maxsize=1024)
def series_of(lines: tuple[str, ...], start: str, end: str, zone: str) -> Series:
    return Series(lines, start, end, zone)


def _parsed(text: str) -> datetime:
    if not _VALUE.fullmatch(text):
        raise ValueError("dates are written 20270301 and times 20270301T150000Z")
    return datetime.fromisoformat(text)


def _wall_of(moment: datetime) -> int:
    return moment.toordinal() * DAY + moment.hour * 3600 + moment.minute * 60 + moment.second
