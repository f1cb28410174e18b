"""When calendars are busy."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import Annotated

from pydantic import Field
from typing_extensions import TypedDict

from benchmark.apps.calendar_api.access import Access, endpoint
from benchmark.apps.calendar_api.arguments import AnswerZone, Id
from benchmark.apps.calendar_api.event_copies import copy_on, is_cancelled
from benchmark.apps.calendar_api.records import Calendar, Event
from benchmark.apps.calendar_api.recurrence import Series
from benchmark.apps.calendar_api.times import EARLIEST, instant, read_window, read_zone, written
from benchmark.simulation import Arg, Json

MOST_SPANS = 5000
_Span = tuple[int, int]


class Item(TypedDict):
    id: Annotated[Id, Arg("A calendar's id, or a person's or group's address.", refers="calendars", example="primary")]


class FreeBusy(Access):
    @endpoint("freebusy.query", "read")
    def query_freebusy(
        self,
        timeMin: Annotated[
            str, Arg("The window's start: RFC 3339, with offset.", widget="rfc3339", example="2027-03-01T09:00:00Z")
        ],
        timeMax: Annotated[str, Arg("The window's end.", widget="rfc3339", example="2027-03-01T17:00:00Z")],
        items: Annotated[list[Item], Field(max_length=1000), Arg("Whose time to look at.")],
        timeZone: AnswerZone = None,
        groupExpansionMax: Annotated[int, Field(ge=1, le=100), Arg("The most members that a group may have.")] = 100,
        calendarExpansionMax: Annotated[int, Field(ge=1, le=50), Arg("The most calendars to answer for.")] = 50,
    ) -> Json:
        """The busy times of calendars, people or groups, without details.

        One that is not shared with the user has `errors`: its time is unknown, not free.
        """
        low, high = read_window(timeMin, timeMax)
        zone = "UTC" if timeZone is None else read_zone("timeZone", timeZone)
        groups: dict[str, Json] = {}
        wanted: list[str] = []
        for name in dict.fromkeys(item["id"] for item in items):
            if (group := self.groups.get(name.lower())) is None:
                wanted.append(name)
            elif len(group.members) > groupExpansionMax:
                groups[name] = {"errors": _errors("groupTooBig"), "calendars": []}
            else:
                groups[name] = {"calendars": group.members}
                wanted += group.members
        calendars = {
            name: self._availability(name, low, high, zone)
            if position < calendarExpansionMax
            else {"errors": _errors("tooManyCalendarsRequested"), "busy": []}
            for position, name in enumerate(dict.fromkeys(wanted))
        }
        window = {"timeMin": written(low, zone), "timeMax": written(high, zone)}
        return {"kind": "calendar#freeBusy", **window, "calendars": calendars, **({"groups": groups} if groups else {})}

    def _availability(self, name: str, low: int, high: int, zone: str) -> Json:
        calendar = self.find_calendar(name)
        if calendar is None or self.role_of(self.user.email, calendar) == "none":
            return {"errors": _errors("notFound"), "busy": []}
        spans = sorted(islice(self._spans(calendar, low, high), MOST_SPANS + 1))
        if len(spans) > MOST_SPANS:
            return {"errors": _errors("timeRangeTooLong"), "busy": []}
        busy: list[list[int]] = []
        for start, end in spans:
            if busy and start <= busy[-1][1]:
                busy[-1][1] = max(busy[-1][1], end)
            elif start < end:
                busy.append([start, end])
        return {"busy": [{"start": written(max(a, low), zone), "end": written(min(b, high), zone)} for a, b in busy]}

    def _spans(self, calendar: Calendar, low: int, high: int) -> Iterator[_Span]:
        zone = calendar.time_zone
        events = Event.held_by(calendar, self.events.values())
        changed = defaultdict[str | None, set[int]](set)
        for event in events:
            if event.original_start:
                changed[event.recurring_event_id].add(instant(event.original_start, zone))
        for event in events:
            start, end = event.span(zone)
            if not event.recurrence:
                if end > low and start < high and _blocks(event, calendar):
                    yield start, end
            elif start < end and _blocks(event, calendar):
                yield from _series_spans(event.series(zone), low, high, changed[event.id])


def _blocks(event: Event, calendar: Calendar) -> bool:
    answer = event.attendee(calendar.owner) if calendar.primary else None
    if is_cancelled(event, calendar) or (answer and answer.response == "declined"):
        return False
    return copy_on(event, calendar).transparency == "opaque"


def _series_spans(series: Series, low: int, high: int, changed: set[int]) -> Iterator[_Span]:
    """Where occurrences overlap, those that add no busy time are jumped over."""

    def starts(since: int) -> Iterator[int]:
        return (start for start in series.overlapping(low, high, since) if start not in changed)

    ahead, busy_until = starts(EARLIEST), EARLIEST
    while (start := next(ahead, None)) is not None:
        end = series.end(start)
        yield start, end
        if start < busy_until:
            later = starts(busy_until)
            if (landing := next(later, None)) is not None and landing <= end:
                ahead, end = later, series.end(landing)
                yield landing, end
            elif end >= high:
                return
        busy_until = end


def _errors(reason: str) -> Json:
    return [{"domain": "global", "reason": reason}]
