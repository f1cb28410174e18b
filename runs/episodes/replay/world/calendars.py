"""The week of either calendar app in which something happens, with where an event was and where it should be."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from itertools import islice
from typing import Any
from zoneinfo import ZoneInfo

from benchmark.apps.calendar import CalendarEvent
from benchmark.apps.calendar_api.event_copies import is_cancelled, occurrence_id
from benchmark.apps.calendar_api.event_store import OCCURRENCE_ID
from benchmark.apps.calendar_api.records import Calendar, Event
from benchmark.apps.calendar_api.times import EARLIEST, LATEST, instant, is_date
from benchmark.simulation import Json
from runs.episodes.replay.world.state import TableState
from runs.episodes.replay.world.week import MOST_IN_A_DAY, Entry, lay_out
from scenarios.worlds.tables import WorldTable

PEOPLE_LISTED = 50
_WEEK = timedelta(weeks=1)
_YEARS = range(1900, 3000)
_ANSWERS = {"declined": "declined", "tentative": "tentative", "needsAction": "unanswered"}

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
    acting = state.trajectory.scenario.caller.identity or next(iter(users), "")
    focus = state.records.get(state.focus or "")
    own = [calendar for calendar in calendars.values() if calendar.owner == acting]
    person = state.look.key if state.look.key in users else acting
    is_elsewhere = focus and focus.calendar_id in calendars and not any(Event.held_by(c, [focus]) for c in own)
    if focus and is_elsewhere and state.look.key not in users:
        person = calendars[focus.calendar_id].owner
    zone = users[person].time_zone if person in users else "UTC"
    week = _SharedWeek(state, ZoneInfo(zone), lambda event: event.span(zone), "start", "end")
    entries = week.entries(person, [calendar for calendar in calendars.values() if calendar.owner == person])
    people = [
        (users[email].name or email, state.look.query(key=email, leaf=week.monday))
        for email in islice(dict.fromkeys([person, acting, *users]), PEOPLE_LISTED)
        if email in users
    ]
    return week.drawn(list(entries)) | {"people": people}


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
        edits = (edit.apparent for edit in state.edits.values() if edit.step is state.step)
        moved = [(change.before, change.key) for change in edits if change.before and change.after]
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
        moment = next(filter(None, asked), None)
        if state.focus is None or (moment and state.concerned is None):
            return (moment or self.now).date()
        return self._wall(self._start_of(state.records[state.focus], moment or self.now)).date()

    def _start_of(self, event: Any, since: datetime) -> float:
        return self._span(event)[0]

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


class _SharedWeek(_Week):
    """It has what `list_events` gives, and struck out, what the episode has taken off these calendars."""

    def entries(self, person: str, calendars: list[Calendar]) -> Iterator[Entry]:
        state = self.state
        live: dict[str, Calendar] = {}
        lost: dict[str, Calendar] = {}
        for calendar in calendars:
            for event in Event.held_by(calendar, state.records.values()):
                if not is_cancelled(event, calendar) and not state.is_removed(event.id):
                    live[event.id] = calendar
                elif (was := self._before_its_change(event)) and not is_cancelled(was, calendar):
                    lost[event.id] = calendar
        for key, calendar in (lost | live).items():
            event = state.records[key]
            guest = event.attendee(person)
            for span in self._occurrences(event, calendar):
                entry = self.entry(key, event.summary or "(no title)", span)
                if key not in live:
                    yield replace(entry, mark=state.mark_of(state.edits[key].step, "removed"))
                else:
                    yield replace(entry, answer=_ANSWERS.get(guest.response, "") if guest else "")

    def _before_its_change(self, event: Event) -> Event | None:
        edit = self.state.edits.get(event.id)
        return self.state.parsed(edit.apparent.before)[0] if edit and edit.apparent.before else None

    def _occurrences(self, event: Event, calendar: Calendar) -> Iterator[Span]:
        low, high = map(int, self.bounds)
        # A whole day stays that day, in whichever zone it is drawn.
        zone = str(self.zone) if is_date(event.start) else calendar.time_zone
        if event.recurrence:
            series = event.series(zone)
            for start in islice(series.overlapping(low, high, EARLIEST), 7 * MOST_IN_A_DAY):
                key = occurrence_id(event.id, series.moments(start)[0])
                if key not in self.state.records or self.state.is_removed(key):
                    yield start, series.end(start)
        elif self.holds(span := event.span(zone)):
            yield span

    def _day_to_show(self) -> date:
        """An occurrence that is named has no record until it is changed, but its id holds its time."""
        state = self.state
        for args in (state.step.args, state.wanted[1] if state.wanted else {}):
            named = OCCURRENCE_ID.fullmatch(str(args.get("eventId")))
            if named and named[0] not in state.records and not (state.look.leaf or state.step.changes):
                with suppress(ValueError, OverflowError, OSError):
                    return self._wall(instant(named[2], str(self.zone))).date()
        return super()._day_to_show()

    def _start_of(self, event: Event, since: datetime) -> float:
        """Of a series, that of its next occurrence, or of its first if it has ended."""
        low = int(since.replace(tzinfo=self.zone).timestamp())
        coming = event.series(str(self.zone)).overlapping(low, LATEST, EARLIEST) if event.recurrence else iter(())
        return next(coming, self._span(event)[0])
