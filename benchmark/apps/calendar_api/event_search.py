"""The tools that read events."""

import heapq
from collections.abc import Iterable, Iterator
from operator import itemgetter
from typing import Annotated, Literal

from pydantic import Field

from benchmark.apps.calendar_api.access import endpoint, latest
from benchmark.apps.calendar_api.arguments import AnswerZone, CalendarId, PageToken, SyncToken, present
from benchmark.apps.calendar_api.calendar_list import CalendarList
from benchmark.apps.calendar_api.channels import EventTypes, read_event_types
from benchmark.apps.calendar_api.errors import invalid, malformed
from benchmark.apps.calendar_api.event_arguments import EventId, Line, MaxAttendees
from benchmark.apps.calendar_api.event_copies import copy_on, is_cancelled, occurrence, occurrence_id
from benchmark.apps.calendar_api.event_store import EventStore
from benchmark.apps.calendar_api.event_view import EventView
from benchmark.apps.calendar_api.paging import Pager, Position
from benchmark.apps.calendar_api.records import Event
from benchmark.apps.calendar_api.times import (
    EARLIEST,
    LATEST,
    instant,
    is_date,
    read_date,
    read_instant,
    read_window,
    read_zone,
    stamp,
)
from benchmark.simulation import Arg, Json

_TimeMin = Annotated[str | None, Arg("Only events that end after this RFC 3339 time, with offset.", widget="rfc3339")]
_TimeMax = Annotated[str | None, Arg("Only events that start before this time, with offset.", widget="rfc3339")]
_MaxResults = Annotated[int, Field(ge=1, le=2500), Arg("The most events on one page.")]
_ShowDeleted = Annotated[bool, Arg("Include cancelled events.")]
_Found = tuple[Position, tuple[Event, int | None]]
"""A stored event, or a series and the start of one of its occurrences."""


class EventSearch(EventStore, CalendarList):
    @endpoint("events.get", "read")
    def get_event(
        self, calendarId: CalendarId, eventId: EventId, timeZone: AnswerZone = None, maxAttendees: MaxAttendees = None
    ) -> Json:
        """One event, series or occurrence. A deleted one has the status 'cancelled'."""
        view = self._reading(calendarId, timeZone, maxAttendees)
        return view.show(self.find_event(eventId, view.calendar))

    @endpoint("events.list", "read")
    def list_events(
        self,
        calendarId: CalendarId,
        timeMin: _TimeMin = None,
        timeMax: _TimeMax = None,
        q: Annotated[
            Line | None, Arg("Words that must all be in the title, notes, place, guests or organiser.")
        ] = None,
        singleEvents: Annotated[bool, Arg("List the occurrences of a series in place of the series.")] = False,
        orderBy: Annotated[Literal["startTime", "updated"] | None, Arg("startTime needs singleEvents.")] = None,
        maxResults: _MaxResults = 250,
        pageToken: PageToken = None,
        showDeleted: _ShowDeleted = False,
        timeZone: AnswerZone = None,
        eventTypes: EventTypes = None,
        iCalUID: Annotated[str | None, Arg("Only the event with this iCalendar UID.")] = None,
        maxAttendees: MaxAttendees = None,
        privateExtendedProperty: Annotated[str | None, Arg("Only events with this private name=value.")] = None,
        sharedExtendedProperty: Annotated[str | None, Arg("Only events with this shared name=value.")] = None,
        showHiddenInvitations: Annotated[bool, Arg("No invitation is hidden, so it changes nothing.")] = False,
        syncToken: SyncToken = None,
        updatedMin: Annotated[
            str | None, Arg("Only events changed or deleted since this time, with offset.", widget="rfc3339")
        ] = None,
    ) -> Json:
        """List or search the events of one calendar. If the answer has a nextPageToken, there are more."""
        view = self._reading(calendarId, timeZone, maxAttendees)
        pager = Pager(f"events/{view.calendar.id}", pageToken, syncToken)
        properties = {
            "privateExtendedProperty": privateExtendedProperty,
            "sharedExtendedProperty": sharedExtendedProperty,
        }
        pager.refuse_with_sync(
            timeMin=timeMin, timeMax=timeMax, q=q, orderBy=orderBy, iCalUID=iCalUID, updatedMin=updatedMin, **properties
        )
        if orderBy == "startTime" and not singleEvents:
            raise invalid("orderBy", "startTime needs singleEvents to be true", "badRequest")
        window = read_window(timeMin, timeMax)
        held = events = Event.held_by(view.calendar, self.events.values())
        if syncToken:
            events = [event for event in events if pager.is_new(event.updated)]
        elif updatedMin is not None:
            since = read_instant("updatedMin", updatedMin)
            events = [event for event in events if event.updated >= since]
        elif not showDeleted:
            events = [e for e in events if not is_cancelled(e, view.calendar) or self._is_gap(e, view, singleEvents)]
        if types := read_event_types(eventTypes):
            events = [event for event in events if event.event_type in types]
        if iCalUID:
            events = [event for event in events if event.uid == iCalUID]
        for name, wanted in present(**properties).items():
            events = _with_property(events, view, name, wanted)
        if words := set((q or "").replace('"', " ").casefold().split()):
            for word in words:
                people = self._named_by(word) if events else set()
                events = [event for event in events if event.may_mention(word, people)]
            events = [event for event in events if self._mentions(event, view, words)]
        found = self._ordered(events, view, window, pager, expand=singleEvents, by_change=orderBy == "updated")
        return self._listing(view, pager, found, maxResults, latest(held))

    @endpoint("events.instances", "read")
    def get_event_instances(
        self,
        calendarId: CalendarId,
        eventId: EventId,
        timeMin: _TimeMin = None,
        timeMax: _TimeMax = None,
        originalStart: Annotated[str | None, Arg("Only the occurrence first planned for this time or date.")] = None,
        maxResults: _MaxResults = 250,
        pageToken: PageToken = None,
        showDeleted: _ShowDeleted = False,
        timeZone: AnswerZone = None,
        maxAttendees: MaxAttendees = None,
    ) -> Json:
        """The occurrences of a recurring event, each with an id by which it alone can be changed or deleted."""
        view = self._reading(calendarId, timeZone, maxAttendees)
        series, zone = self.find_event(eventId, view.calendar), view.calendar.time_zone
        pager = Pager(f"instances/{series.id}", pageToken)
        low, high = read_window(timeMin, timeMax)
        changed = Event.held_by(view.calendar, (e for e in self.events.values() if e.recurring_event_id == series.id))
        events = [series, *changed]
        if originalStart is not None:
            day = is_date(originalStart) and read_date("originalStart", originalStart)
            start = instant(day, zone) if day else read_instant("originalStart", originalStart)
            planned = series.recurrence and series.series(zone).includes(start)
            one = occurrence(series, start, zone) if planned else None
            events = Event.held_by(view.calendar, [self.events.get(one.id, one)] if one else [])
        events = [event for event in events if showDeleted or not is_cancelled(event, view.calendar)]
        # Unlike in list_events, an occurrence that ends exactly at timeMin counts.
        found = self._ordered(events, view, (low - 1, high), pager, expand=True, by_change=False)
        return self._listing(view, pager, found, maxResults, None)

    def _reading(self, calendar_id: str, zone: str | None, most_attendees: int | None) -> EventView:
        calendar, role = self.open_calendar(calendar_id, "reader")
        zone = calendar.time_zone if zone is None else read_zone("timeZone", zone)
        return EventView(self, calendar, role, zone, most_attendees)

    def _is_gap(self, event: Event, view: EventView, expanded: bool) -> bool:
        """A cancelled occurrence is listed beside its live series, which would otherwise seem to include it."""
        series = None if expanded else self.events.get(event.recurring_event_id or "")
        return series is not None and not is_cancelled(series, view.calendar)

    def _named_by(self, word: str) -> set[str]:
        calendars = (c.id for c in self.calendars.values() if word in f"{c.id} {c.owner} {c.summary}".casefold())
        return {*calendars, *(user.email for user in self.users.values() if word in user.name.casefold())}

    def _mentions(self, event: Event, view: EventView, words: set[str]) -> bool:
        if not view.reveals(event):
            return False
        organizer, users = view.organizer(event), self.users
        texts = [event.summary, event.description, event.location, organizer["email"], organizer.get("displayName", "")]
        for guest in view.attendees(event):
            texts += (guest.email, guest.name or (users[guest.email].name if guest.email in users else ""))
        text = " ".join(texts).casefold()
        return all(word in text for word in words)

    def _ordered(
        self,
        events: list[Event],
        view: EventView,
        window: tuple[int, int],
        pager: Pager,
        *,
        expand: bool,
        by_change: bool,
    ) -> Iterable[_Found]:
        zone, (low, high) = view.calendar.time_zone, window
        singles: list[_Found] = []
        streams = []
        for event in events:
            rank = round(event.updated * 1000) if by_change else 0
            if event.recurrence and expand:
                after_rank, after_start, _ = pager.after or (rank, EARLIEST, "")
                if rank >= after_rank:
                    resume = after_start if rank == after_rank else EARLIEST
                    streams.append(
                        self._occurrences(event, zone, rank, event.series(zone).overlapping(low, high, resume))
                    )
                continue
            start, end = event.span(zone)
            if not event.recurrence:
                inside = end > low and start < high
            else:
                starts = event.series(zone).overlapping(low, high, EARLIEST)
                inside = window == (EARLIEST, LATEST) or next(starts, None) is not None
            if inside:
                singles.append(((rank, start, event.id), (event, None)))
        return heapq.merge(sorted(singles, key=itemgetter(0)), *streams, key=itemgetter(0))

    def _occurrences(self, event: Event, zone: str, rank: int, starts: Iterator[int]) -> Iterator[_Found]:
        series, stored = event.series(zone), self.events
        for start in starts:
            if (key := occurrence_id(event.id, series.moments(start)[0])) not in stored:
                yield (rank, start, key), (event, start)

    def _listing(self, view: EventView, pager: Pager, found: Iterable[_Found], size: int, last: float | None) -> Json:
        calendar = view.calendar

        def show(item: tuple[Event, int | None]) -> Json:
            event, start = item
            return view.show(event if start is None else occurrence(event, start, calendar.time_zone))

        entry = self.entry_of(self.user.email, calendar)
        return {
            "kind": "calendar#events",
            "summary": calendar.summary or calendar.id,
            **present(description=calendar.description, updated=last and stamp(last)),
            "timeZone": view.zone,
            "accessRole": view.role,
            "defaultReminders": entry.default_reminders if entry else (),
            **pager.page(found, size, show, last),
        }


def _with_property(events: list[Event], view: EventView, argument: str, wanted: str) -> list[Event]:
    name, sign, value = wanted.partition("=")
    if not sign:
        raise malformed(argument, wanted, "a name and a value joined by =", "project=apollo")
    field = argument.replace("ExtendedProperty", "_properties")
    return [e for e in events if getattr(copy_on(e, view.calendar), field).get(name) == value and view.reveals(e)]
