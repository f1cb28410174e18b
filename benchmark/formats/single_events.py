"""Events of the calendar API as records of Gaia2's Calendar, which knows no series and no time zones."""

from collections.abc import Iterator
from datetime import date
from itertools import islice

from benchmark.apps.calendar import CalendarEvent
from benchmark.apps.calendar_api.event_copies import occurrence
from benchmark.apps.calendar_api.records import Event
from benchmark.apps.calendar_api.times import DAY, instant
from benchmark.formats.rows import MAX_ROWS, Row
from benchmark.simulation import InputError

MAX_OCCURRENCES = 2_000


def single_events(rows: list[Row[Event]], time_zone: str, first: date, last: date) -> list[Row[CalendarEvent]]:
    """A series gives its occurrences from the `first` day to the `last`. Cancelled events are left out."""
    low, high = instant(first.isoformat(), time_zone), instant(last.isoformat(), time_zone) + DAY
    changed = {row.record.id for row in rows if row.record and row.record.recurring_event_id}
    singles: list[Row[CalendarEvent]] = []
    for row in rows:
        if row.record is None:
            singles.append(Row(row.line, fault=row.fault))
        elif row.record.status == "cancelled":
            continue
        elif not row.record.recurrence:
            singles.append(Row(row.line, _single(row.record, time_zone), ignored=row.ignored))
        else:
            singles += _occurrences(row, row.record, changed, time_zone, low, high)
        if len(singles) > MAX_ROWS:
            raise InputError(f"it gives more than {MAX_ROWS:,} events; repeat them over a shorter period")
    return singles


def _occurrences(
    row: Row[Event], series: Event, changed: set[str], time_zone: str, low: int, high: int
) -> Iterator[Row[CalendarEvent]]:
    line = row.line
    starts = list(islice(series.series(time_zone).starts(low, high), MAX_OCCURRENCES + 1))
    if not starts:
        yield Row(line, fault=f"{series.summary[:80]}: it never occurs in the period chosen for repeating events")
    elif len(starts) > MAX_OCCURRENCES:
        yield Row(line, fault=f"{series.summary[:80]}: it repeats more than {MAX_OCCURRENCES:,} times in the period")
    else:
        events = (occurrence(series, start, time_zone) for start in starts)
        yield from (
            Row(line, _single(event, time_zone), ignored=row.ignored) for event in events if event.id not in changed
        )


def _single(event: Event, time_zone: str) -> CalendarEvent:
    start, end = event.span(time_zone)
    return CalendarEvent(
        event_id=event.id,
        title=event.summary or "Event",
        start_datetime=float(start),
        end_datetime=float(end),
        description=event.description or None,
        location=event.location or None,
        attendees=tuple(attendee.name or attendee.email for attendee in event.attendees),
    )
