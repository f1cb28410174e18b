"""The user's calendar, as in Gaia2: events can be added and deleted, but not edited."""

from collections.abc import Mapping
from functools import cached_property
from math import floor
from typing import Annotated

from benchmark.apps.contacts import Contacts
from benchmark.apps.dates import Timestamp, date_time, moment_of, seconds_of
from benchmark.apps.paging import Limit, Offset, page_range
from benchmark.apps.record import record
from benchmark.apps.spellings import case_blind
from benchmark.simulation import App, Arg, Json, Notice, Table, ToolError, plain, tool

_HOUR, _DAY = 3600, 86400

EventId = Annotated[str, Arg("The event's id.", refers="events")]
Title = Annotated[str, Arg("What the event is called.", compare="judged")]
Start = Annotated[str | None, date_time("When it starts; now if left out.")]
End = Annotated[str | None, date_time("When it ends; an hour from now if left out.", "2024-10-15 15:30:00")]
Tag = Annotated[str | None, Arg("A label to file it under.", normal=case_blind, incidental=True)]
Description = Annotated[str | None, Arg("Notes on the event.", compare="judged", widget="long_text")]
Location = Annotated[str | None, Arg("Where it takes place.", compare="judged")]
Attendees = Annotated[
    list[str] | None,
    Arg("Full names of those who attend.", compare="any_order", normal=case_blind, example=["Ana Silva"]),
]


@record
class CalendarEvent:
    event_id: str
    title: str = "Event"
    start_datetime: Timestamp
    end_datetime: Timestamp
    tag: str | None = None
    description: Annotated[str | None, Arg(widget="long_text")] = None
    location: str | None = None
    attendees: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.start_datetime > self.end_datetime:
            raise ValueError("the event ends before it starts")

    def mentions(self, lowered: str) -> bool:
        return lowered in self._searched

    def shown(self) -> dict[str, Json]:
        return self._shown

    @cached_property
    def _searched(self) -> str:
        return "\0".join((self.title, self.description or "", self.location or "", *self.attendees)).lower()

    @cached_property
    def _shown(self) -> dict[str, Json]:
        times = {"start_strftime": self.start_datetime, "end_strftime": self.end_datetime}
        return {**plain(self), **{name: f"{moment_of(at):%A, %Y-%m-%d %H:%M:%S}" for name, at in times.items()}}


class Calendar(App):
    """The user's appointments. All times are in UTC."""

    events = Table(CalendarEvent, key="event_id", noun="calendar event", label=lambda event: event.title)

    def is_private(self, table: str, record: Mapping[str, Json]) -> bool:
        return not record["attendees"]

    def comparable(self, args: Mapping[str, Json]) -> Mapping[str, Json]:
        """The user attends their own events whether or not they are named."""
        contacts = self.other(Contacts) if isinstance(args.get("attendees"), list) else None
        if contacts is None or (user := contacts.user) is None:
            return args
        own_name = case_blind(user.full_name)
        return {**args, "attendees": [name for name in args["attendees"] if case_blind(name) != own_name]}

    @tool("read")
    def get_calendar_event(self, event_id: EventId) -> dict[str, Json]:
        """Show one event."""
        return self.events.need(event_id).shown()

    @tool("read")
    def get_calendar_events_from_to(
        self,
        start_datetime: Annotated[str, date_time("The start of the period.", "2024-10-15 00:00:00")],
        end_datetime: Annotated[str, date_time("The end of the period.", "2024-10-16 00:00:00")],
        offset: Offset = 0,
        limit: Limit = 10,
    ) -> dict[str, Json]:
        """List a page of the events that overlap a period, with their total. One that only touches it is left out."""
        start, end = seconds_of(start_datetime, "start_datetime"), seconds_of(end_datetime, "end_datetime")
        _check_order(start, end)
        return self._overlapping(start, end, offset, limit)

    @tool("read")
    def read_today_calendar_events(self) -> dict[str, Json]:
        """List today's first ten events, with their total. Use get_calendar_events_from_to for any more."""
        midnight = self.now // _DAY * _DAY
        return self._overlapping(midnight, midnight + _DAY, 0, 10)

    @tool("read")
    def get_all_tags(self) -> list[str]:
        """List the tags that events have."""
        return list(dict.fromkeys(event.tag for event in self.events.values() if event.tag))

    @tool("read")
    def get_calendar_events_by_tag(self, tag: Annotated[str, Arg("The tag, in its exact case.")]) -> list[Json]:
        """List every event that has a tag."""
        if not tag:
            raise ToolError("validation_error", "The tag is empty.", remediation="Pick one from get_all_tags.")
        return [event.shown() for event in self.events.values() if event.tag == tag]

    @tool("read")
    def search_events(self, query: Annotated[str, Arg("The text to look for, in any case.")]) -> list[Json]:
        """Find events by part of their title, description, location or an attendee's name."""
        lowered = query.lower()
        return [event.shown() for event in self.events.values() if event.mentions(lowered)]

    @tool("write", sentence="books “{title}” from {start_datetime} to {end_datetime}")
    def add_calendar_event(
        self,
        title: Title = "Event",
        start_datetime: Start = None,
        end_datetime: End = None,
        tag: Tag = None,
        description: Description = None,
        location: Location = None,
        attendees: Attendees = None,
    ) -> str:
        """Put an event in the calendar and return its id. To change an event, delete it and add it again."""
        now = float(floor(self.now))
        start = now if start_datetime is None else seconds_of(start_datetime, "start_datetime")
        end = now + _HOUR if end_datetime is None else seconds_of(end_datetime, "end_datetime")
        _check_order(start, end)
        event = CalendarEvent(
            event_id=self.new_id(),
            title=title,
            start_datetime=start,
            end_datetime=end,
            tag=tag,
            description=description,
            location=location,
            attendees=tuple(attendees or ()),
        )
        return self.events.put(event).event_id

    @tool("write", sentence="deletes the calendar event {event_id}")
    def delete_calendar_event(self, event_id: EventId) -> str:
        """Take an event out of the calendar."""
        self.events.delete(event_id)
        return f"Deleted event {event_id}."

    @tool(
        "write",
        by="world",
        notice=Notice("medium", "{app}: {who_add} put an event in the calendar."),
        sentence="has {who_add} book “{title}” at {start_datetime}",
    )
    def add_calendar_event_by_attendee(
        self,
        who_add: Annotated[str, Arg("The full name of whoever books it.", normal=case_blind)],
        title: Title = "Event",
        start_datetime: Start = None,
        end_datetime: End = None,
        tag: Tag = None,
        description: Description = None,
        location: Location = None,
        attendees: Attendees = None,
    ) -> str:
        """Someone else books an event that they attend. Its title and description say who did."""
        credit, invited = f"Event created by {who_add}", attendees or []
        return self.add_calendar_event(
            f"{credit}: {title}",
            start_datetime,
            end_datetime,
            tag,
            f"{credit}: {description}" if description else credit,
            location,
            invited if who_add in invited else [*invited, who_add],
        )

    @tool(
        "write",
        by="world",
        notice=Notice("medium", "{app}: {who_delete} took an event out of the calendar."),
        sentence="has {who_delete} cancel the calendar event {event_id}",
    )
    def delete_calendar_event_by_attendee(
        self, event_id: EventId, who_delete: Annotated[str, Arg("The attendee who cancels it.", normal=case_blind)]
    ) -> str:
        """One of an event's attendees cancels it."""
        attendees = self.events.need(event_id).attendees
        if who_delete not in attendees:
            raise ToolError(
                "permission_error",
                f"{who_delete} does not attend this event, so cannot cancel it.",
                details={"attendees": attendees},
                remediation="Name one of its attendees.",
            )
        return self.delete_calendar_event(event_id)

    def _overlapping(self, start: float, end: float, offset: int, limit: int) -> dict[str, Json]:
        found = [event for event in self.events.values() if event.start_datetime < end and event.end_datetime > start]
        first, last = page_range(offset, limit, len(found))
        return {"events": [event.shown() for event in found[first:last]], "range": (first, last), "total": len(found)}


def _check_order(start: float, end: float) -> None:
    if start > end:
        raise ToolError(
            "validation_error",
            f"The end, {moment_of(end):%Y-%m-%d %H:%M:%S}, is before the start, {moment_of(start):%Y-%m-%d %H:%M:%S}.",
            details={"field": "end_datetime"},
            remediation="Give both start_datetime and end_datetime, with the start first.",
        )
