"""The user's calendar in a draft."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from operator import attrgetter
from typing import Any

from benchmark.apps.calendar import CalendarEvent
from benchmark.apps.contacts import Contact
from benchmark.library.drafting.draft import Draft
from benchmark.library.drafting.wording import either, titled


def stamp(when: datetime) -> str:
    """As the apps take a time."""
    return f"{when:%Y-%m-%d %H:%M:%S}"


class CalendarDraft:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft

    def between(self, start: datetime, end: datetime) -> list[CalendarEvent]:
        """The events that overlap a period, in order."""
        events = self._draft.records("Calendar", "events").values()
        first, last = start.timestamp(), end.timestamp()
        found = (event for event in events if event.start_datetime < last and event.end_datetime > first)
        return sorted(found, key=attrgetter("start_datetime"))

    def clear(self, start: datetime, end: datetime | None = None) -> None:
        """Take out every event of a period, or of the 24 hours from `start`."""
        for event in self.between(start, end or start + timedelta(days=1)):
            self._draft.remove("Calendar", "events", event.event_id)

    def plant(
        self, title: str, start: datetime, minutes: int = 60, attendees: Iterable[Contact] = (), **details: Any
    ) -> CalendarEvent:
        """It takes the place of the world's own events at that time. `details`: tag, location, description."""
        end = start + timedelta(minutes=minutes)
        for other in self.between(start, end):
            if other.event_id in self._draft.world.tables["Calendar", "events"]:
                self._draft.remove("Calendar", "events", other.event_id)
        event = CalendarEvent(
            event_id=self._draft.chance.id(),
            title=self._draft.chance.vary(title),
            start_datetime=start.timestamp(),
            end_datetime=end.timestamp(),
            attendees=tuple(person.full_name for person in attendees),
            **details,
        )
        return self._draft.put("Calendar", "events", event)

    def fill(self, start: datetime, hours: int, free: Iterable[datetime] = ()) -> list[CalendarEvent]:
        """Book up so many hours, except those that begin at a time in `free`."""
        self.clear(start, start + timedelta(hours=hours))
        gaps = list(free)
        title = "[Audit|Payroll|Tender|Licensing|Branding] [interview|briefing|walk-through]"
        starts = (start + timedelta(hours=number) for number in range(hours))
        return [self.plant(title, hour) for hour in starts if hour not in gaps]

    def expect_add(
        self,
        title: str,
        start: datetime,
        minutes: int = 60,
        attendees: Iterable[Contact] = (),
        *,
        or_with: Iterable[Iterable[Contact]] = (),
        location: str | None = None,
        tag: str | None = None,
        **timing: Any,
    ) -> str:
        """The title and location need only hold those given. `or_with` are other attendees that would be sound."""
        guests = [[person.full_name for person in people] or None for people in (attendees, *or_with)]
        args = {
            "title": titled(title),
            "start_datetime": stamp(start),
            "end_datetime": stamp(start + timedelta(minutes=minutes)),
            "attendees": either(*guests) if guests[1:] else guests[0],
            "location": location and titled(location),
            "tag": tag,
        }
        return self._draft.expect("Calendar__add_calendar_event", args, **timing)

    def expect_delete(self, event: CalendarEvent | str, **timing: Any) -> str:
        """Of a record, or of the placeholder of an id."""
        event_id = event if isinstance(event, str) else event.event_id
        return self._draft.expect("Calendar__delete_calendar_event", {"event_id": event_id}, **timing)
