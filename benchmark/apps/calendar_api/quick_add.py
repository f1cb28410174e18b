"""Reads a title, a day and a time from a line of English."""

import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta

from dateutil.parser import parserinfo

from benchmark.apps.calendar_api.errors import malformed
from benchmark.simulation import Json

_NAMES = parserinfo()
_MONTH = rf"(?P<month>{'|'.join(name for names in _NAMES.MONTHS for name in names)})\b\.?"
_DAY_OF_MONTH = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?\b(?!:| ?[ap]m)"
_YEAR = r"(?:,? (?P<year>\d{4}))?"
_CLOCK = r"(?:\d{1,2}(?::\d\d)? ?[ap]m|\d{1,2}:\d\d|noon|midnight)"
_DATES = (
    r"(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)",
    r"(?P<month>\d{1,2})/(?P<day>\d{1,2})(?:/(?P<year>\d{4}))?",
    rf"{_MONTH} {_DAY_OF_MONTH}{_YEAR}",
    rf"(?<!:){_DAY_OF_MONTH} (?:of )?{_MONTH}{_YEAR}",
)
_WEEKDAY = rf"(?:(?P<next>next) |this )?(?P<name>{'|'.join(names[-1] for names in _NAMES.WEEKDAYS)})"


class _Line:
    """Text from which the parts that are understood are taken, leaving the title."""

    def __init__(self, text: str) -> None:
        self.rest = " ".join(text.split())

    def take(self, pattern: str) -> re.Match[str] | None:
        match = re.search(rf"\b(?:(?:on|at|from) )?(?:{pattern})(?!\w)", self.rest, re.IGNORECASE | re.ASCII)
        if match:
            self.rest = f"{self.rest[: match.start()].rstrip(' ,')} {self.rest[match.end() :].lstrip(' ,')}".strip()
        return match


def read_quick_add(text: str, now: datetime) -> dict[str, Json]:
    """The fields of the event. With no time it lasts all day, and with no day either it starts now."""
    line = _Line(text)
    try:
        day = _day(line, now.date())
        first, last = _times(line)
    except ValueError:
        raise malformed("text", text, "a title with a real day and time", "Lunch on June 3 12pm-1pm") from None
    length = timedelta(hours=1)
    if lasting := line.take(r"for (\d{1,3}(?:\.\d+)?) ?(h|hrs?|hours?|m|mins?|minutes?)"):
        length = timedelta(minutes=float(lasting[1]) * (60 if lasting[2].lower().startswith("h") else 1))
    place = re.search(r"\bat (.+)", line.rest)
    fields: dict[str, Json] = {"summary": line.rest or text, "location": place and place[1]}
    if day and first is None:
        return fields | {"start": {"date": day.isoformat()}, "end": {"date": (day + timedelta(1)).isoformat()}}
    start = now if first is None else datetime.combine(day or now.date(), first, now.tzinfo)
    if day is None and start < now:
        start += timedelta(1)
    end = start + length if last is None else datetime.combine(start.date(), last, now.tzinfo)
    if end < start:
        end += timedelta(1)
    moments = {"start": start, "end": end}
    return fields | {k: {"dateTime": f"{v:%Y-%m-%dT%H:%M:%S}", "timeZone": str(now.tzinfo)} for k, v in moments.items()}


def _day(line: _Line, today: date) -> date | None:
    weekday = line.take(_WEEKDAY)
    for pattern in _DATES:
        if match := line.take(pattern):
            month, day = _NAMES.month(match["month"]) or int(match["month"]), int(match["day"])
            for year in [int(match["year"])] if match["year"] else range(today.year, today.year + 9):
                with suppress(ValueError):
                    if year < date.max.year and (match["year"] or date(year, month, day) >= today):
                        return date(year, month, day)
            raise ValueError(match[0])
    if near := line.take("today|tonight|(tomorrow)"):
        return today + timedelta(bool(near[1]))
    if weekday:
        ahead = ((_NAMES.weekday(weekday["name"]) or 0) - today.weekday()) % 7
        return today + timedelta(ahead or (7 if weekday["next"] else 0))
    return None


def _times(line: _Line) -> tuple[time | None, time | None]:
    if span := line.take(rf"({_CLOCK}|\d{{1,2}}) ?(?:-|–|to|until) ?({_CLOCK})"):
        first, last = _clock(span[1]), _clock(span[2])
        # In "2-3pm" the start is in the afternoon too; in "11-1pm" it is not.
        if span[1][-1].isdigit() and span[2].lower().endswith("pm") and first.hour + 12 <= last.hour:
            first = first.replace(hour=first.hour + 12)
        return first, last
    if single := line.take(rf"({_CLOCK})"):
        return _clock(single[1]), None
    if bare := line.take(r"at (\d{1,2})(?! [A-Z])"):
        hour = int(bare[1])
        return time(hour + 12 if 1 <= hour <= 7 else hour), None
    return None, None


def _clock(text: str) -> time:
    text = {"noon": "12pm", "midnight": "12am"}.get(text.lower(), text.lower())
    hour, _, minute = text.rstrip("apm ").partition(":")
    if text.endswith("m") and int(hour) <= 12:
        return time(int(hour) % 12 + 12 * text.endswith("pm"), int(minute or 0))
    return time(int(hour), int(minute or 0))
