"""The week of either calendar app in which something happens, with where an event was and where it should be."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from itertools import islice
from typing import Any
from zoneinfo import ZoneInfo

from benchmark.apps.calendar import CalendarEvent
from benchmark.apps.calendar_api.records import Event
from benchmark.apps.calendar_api.times import instant
from benchmark.simulation import Json
from runs.episodes.replay.world.state import TableState
from runs.episodes.replay.world.week import MOST_IN_A_DAY, Entry, lay_out
from scenarios.worlds.tables import WorldTable

PEOPLE_LISTED = 50
_WEEK = timedelta(weeks=1)
_YEARS = range(1900, 3000)

Span = tuple[float, float]


def own_week(state: TableState) -> dict[str, Any]:
    """Its tools take and show times in UTC, whatever the scenario's zone."""

    def span(event: CalendarEvent) -> Span:
        return event.start_datetime, event.end_datetime

    week = _Week(state, UTC, span, "start_datetime", "end_datetime")
    held = ((key, event) for key, event in state.records.items() if week.holds(span(event)))
    return week.drawn([week.entry(key, event.title, span(event)) for key, event in held])


def shared_week(state: TableState) -> dict[str, Any]:
    """One person's calendars, in their zone. `key` is an event or a person."""
    users, calendars = state.beside("users").records, state.beside("calendars").records
    focus = state.records.get(state.focus or "")
    acting = state.trajectory.scenario.caller.identity or next(iter(users), "")
    person = state.look.key if state.look.key in users else acting
    if state.look.key not in users and focus and not focus.attendee(acting) and focus.calendar_id in calendars:
        person = calendars[focus.calendar_id].owner
    zone = users[person].time_zone if person in users else "UTC"
    week = _Week(state, ZoneInfo(zone), lambda event: event.span(zone), "start", "end")
    own = (calendar for calendar in calendars.values() if calendar.owner == person)
    events = {event.id: event for calendar in own for event in Event.held_by(calendar, state.records.values())}
    replaced = {(e.recurring_event_id, instant(e.original_start, zone)) for e in events.values() if e.original_start}
    entries = []
    for key, event in events.items():
        mark, is_gone = state.mark(key), event.status == "cancelled"
        for span in _occurrences(event, zone, week.bounds) if mark or not is_gone else ():
            if not event.recurrence or (key, span[0]) not in replaced:
                entry = week.entry(key, event.summary or "(no title)", span)
                entries.append(replace(entry, mark=replace(mark, verb="removed")) if mark and is_gone else entry)
    people = [
        (users[email].name or email, state.look.query(key=email, leaf=week.monday))
        for email in islice(dict.fromkeys([person, acting, *users]), PEOPLE_LISTED)
        if email in users
    ]
    return week.drawn(entries) | {"people": people}


def _occurrences(event: Event, zone: str, bounds: Span) -> Iterator[Span]:
    low, high = map(int, bounds)
    if event.recurrence:
        series = event.series(zone)
        starts = islice(series.overlapping(low, high, 0), 7 * MOST_IN_A_DAY)
        yield from ((start, series.end(start)) for start in starts)
    elif (span := event.span(zone))[0] < high and span[1] >= low:
        yield span


class _Week:
    """`times` names the arguments in which the app's tools take an event's start and end."""

    def __init__(self, state: TableState, zone: tzinfo, span: Callable[[Any], Span], *times: str) -> None:
        self.state, self.zone, self._span, self._times = state, zone, span, times
        self.now = self._wall(state.trajectory.scenario.start + state.step.at)
        self.expected = self._expected()
        day = self._day_to_show()
        day = day if day.year in _YEARS else self.now.date()
        self.monday = day - timedelta(days=day.weekday())
        begins = datetime.combine(self.monday, time(), zone)
        self.bounds = begins.timestamp(), (begins + _WEEK).timestamp()

    def holds(self, span: Span) -> bool:
        return span[0] < self.bounds[1] and span[1] >= self.bounds[0]

    def entry(self, key: str, title: str, span: Span) -> Entry:
        state = self.state
        query = state.look.query(key=key, leaf=self.monday)
        return Entry(
            title, self._wall(span[0]), self._wall(span[1]), "event", state.mark(key), key == state.focus, query
        )

    def drawn(self, entries: list[Entry]) -> dict[str, Any]:
        state = self.state
        moved = [(e.change.before, key) for key, e in state.edits.items() if e.step is state.step and e.change.before]
        for before, key in moved:
            if (was := self._span(state.parsed(before)[0])) != self._span(state.records[key]):
                entries.append(Entry("Was here", self._wall(was[0]), self._wall(was[1]), "before"))
        if self.expected and not any(
            e.is_open and (e.start, e.end) == (self.expected.start, self.expected.end) for e in entries
        ):
            entries.append(self.expected)
        return lay_out(self.monday, entries, self.now) | {
            "monday": self.monday,
            "zone": str(self.zone),
            "earlier": state.look.query(leaf=self.monday - _WEEK),
            "later": state.look.query(leaf=self.monday + _WEEK),
            "mark": state.mark(state.focus or ""),
            "fields": WorldTable(state.look.app, state.declared, state.records).fields(state.focus)
            if state.focus
            else [],
        }

    def _day_to_show(self) -> date:
        state = self.state
        with suppress(ValueError):
            return date.fromisoformat(state.look.leaf)
        if self.expected and state.concerned is None:
            return self.expected.start.date()
        asked = (self._time_in(state.step.args.get(name)) for name in (self._times[0], "timeMin"))
        if state.concerned is None and (moment := next(filter(None, asked), None)):
            return moment.date()
        if state.focus is None:
            return self.now.date()
        record = state.records[state.focus]
        start = self._wall(self._span(record)[0])
        return (max(start, self.now) if getattr(record, "recurrence", None) else start).date()

    def _expected(self) -> Entry | None:
        tool, args = self.state.wanted or ("", {})
        found = self.state.trajectory.scenario.world.tools.get(tool)
        start, end = (self._time_in(args.get(name)) for name in self._times)
        if not found or found.app != self.state.look.app or start is None:
            return None
        return Entry("Expected", start, end or start, "expected")

    def _time_in(self, value: Json) -> datetime | None:
        zone = self.zone
        with suppress(TypeError, ValueError, KeyError, OverflowError, OSError):
            if isinstance(value, dict):
                zone = ZoneInfo(value["timeZone"]) if value.get("dateTime") and value.get("timeZone") else zone
                value = value.get("dateTime") or value.get("date")
            moment = datetime.fromisoformat(value)
            return self._wall((moment if moment.tzinfo else moment.replace(tzinfo=zone)).timestamp())
        return None

    def _wall(self, seconds: float) -> datetime:
        return datetime.fromtimestamp(seconds, self.zone).replace(tzinfo=None)
