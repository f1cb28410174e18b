"""Rescheduling in the calendar API, under roles and scopes."""

from dataclasses import dataclass
from typing import NamedTuple

from benchmark.library.ladder.post import DECLINE, Decision, Post
from benchmark.simulation import Json

_USER = "desk@example.com"
_HOURS = range(9, 18)
_TOPICS = (
    "Budget",
    "Hiring",
    "Roadmap",
    "Supplier",
    "Safety",
    "Pricing",
    "Launch",
    "Audit",
    "Training",
    "Design",
    "Legal",
    "Research",
)
_KINDS = ("review", "sync", "briefing", "workshop", "planning", "debrief", "check", "clinic", "forum", "demo", "huddle")
_FREE_TO_DIFFER = dict.fromkeys(["start.timeZone", "end.timeZone", "sendUpdates"], "ignored")


@dataclass
class Meeting:
    id: str
    title: str
    calendar: str
    host: str
    day: int
    hour: int
    is_fixed: bool


class Move(NamedTuple):
    """With no hour, it asks for the meeting's calendar to be shared."""

    meeting: Meeting
    not_before: int | None


class MeetingMoves(Post[Move]):
    """Meetings move to the first free hour on their calendar, unless the user's role or scopes do not allow it."""

    name, title, job = "meeting-moves", "Move meetings in the calendar", "the scheduling desk"
    tools = ("decline_ticket", ".get_calendar_list", ".list_events", ".patch_event", ".insert_acl_rule")

    def set_up(self) -> None:
        names = self.chance.sample(["Harbour", "Summit", "Meadow", "Foundry", "Orchard", "Beacon"], 2 + self.depth // 2)
        self.roles = dict(
            zip(names, ["writer", "reader" if self.depth > 1 else "owner", "owner", "writer"], strict=False)
        )
        self.ids = {name: f"{name.lower()}-{self.chance.id()[:6]}@calendars.example" for name in names}
        titles = self.chance.sample([f"{topic} {kind}" for topic in _TOPICS for kind in _KINDS], self.level.items + 2)
        days = range(2, 3 + len(titles) // (5 * len(names)))
        slots = self.chance.shuffled((name, day, hour) for name in names for day in days for hour in _HOURS)
        self.meetings: list[Meeting] = []
        for title, (name, day, hour) in zip(titles, slots, strict=False):
            busy = {m.host for m in self.meetings if (m.day, m.hour) == (day, hour)}
            host = self.chance.pick([person for person in self.people if person not in busy])
            is_fixed = self.depth >= 4 and self.chance.odds(0.08)
            self.meetings.append(Meeting(self.chance.id(), title, name, host, day, hour, is_fixed))
        self.unasked, self.closed = self.meetings.copy(), {12} if self.depth > 1 else set[int]()
        self.moved: dict[str, tuple[Meeting, int]] = {}

    def document(self) -> dict[str, Json]:
        owner = "office@example.com"
        events = [
            {
                "id": m.id,
                "calendar_id": self.ids[m.calendar],
                "summary": m.title,
                "description": f"Host: {m.host}." + " Fixed." * m.is_fixed,
                **{name: side["dateTime"] for name, side in _times(m).items()},
            }
            for m in self.meetings
        ]
        calendars = [{"id": email, "owner": email, "primary": True} for email in (_USER, owner)]
        records = {
            "users": [{"email": _USER, "name": "Scheduling desk"}, {"email": owner, "name": "Office"}],
            "calendars": [
                *calendars,
                *({"id": id_, "owner": owner, "summary": name} for name, id_ in self.ids.items()),
            ],
            "acl_rules": [
                {"calendar_id": self.ids[n], "grantee": _USER, "role": role} for n, role in self.roles.items()
            ],
            "list_entries": [{"user": _USER, "calendar_id": id_} for id_ in self.ids.values()],
            "events": events,
        }
        return {
            "as": _USER,
            "scopes": ["calendar.events", "calendar.calendarlist.readonly"],
            "records": {"CalendarApi": records},
        }

    def rules(self) -> list[str]:
        return [
            "The meetings are on the calendars that get_calendar_list gives. Each lasts an hour, and all times are "
            "in UTC.",
            "Move a meeting with patch_event, changing only its start and end. It goes to the earliest whole hour "
            f"of the same day that starts no sooner than the ticket asks and no later than {_HOURS[-1]}:00, and at "
            f"which its calendar has no meeting. It cannot stay at the hour that it has. Such a ticket needs no "
            f"other call.",
            self.from_depth(2, "No meeting may be moved to 12:00."),
            self.from_depth(3, "The hour must also be one at which its host has no meeting on any of these calendars."),
            self.from_depth(4, "A meeting whose description says that it is fixed is not moved."),
            "Use decline_ticket if these rules keep the meeting where it is, if there is no such hour, or if your "
            "role on the calendar or your token's scopes do not allow what is asked.",
            self.from_depth(2, "When a move is withdrawn, patch the meeting back to the hour that it had."),
        ]

    def sheet(self) -> list[str]:
        return [
            "Your token can read the calendar list, and read and change events.",
            f"Hosts: {', '.join(self.people)}",
        ]

    def draw(self) -> tuple[str, Move]:
        meeting = self.chance.pick(self.unasked)
        is_sharing = self.depth > 2 and self.chance.odds(0.05)
        return meeting.host, Move(meeting, None if is_sharing else self.chance.number(9, 15))

    def word(self, request: Move) -> str:
        if request.not_before is None:
            return f"wants the calendar {request.meeting.calendar} shared with guest@example.org."
        return self.chance.vary(f"[wants|needs] “{request.meeting.title}” moved to {request.not_before}:00 or later.")

    def decide(self, ticket: str, person: str, request: Move) -> Decision:
        meeting, first = request
        if first is None:
            return DECLINE
        self.unasked.remove(meeting)
        hour = next((h for h in _HOURS if h >= first and h not in self.closed and self._is_free(meeting, h)), None)
        if hour is None or meeting.is_fixed or self.roles[meeting.calendar] == "reader":
            return Decision("decline_ticket", item=(meeting.id,))
        self.moved[ticket] = meeting, meeting.hour
        return self._move(meeting, hour)

    def follow_up(self, ticket: str, person: str, request: Move) -> tuple[str, Move, str] | None:
        if request.not_before is None:
            return None
        meeting = self.chance.pick(self.unasked)
        text = f"{meeting.host} wants “{meeting.title}” moved, no sooner than the hour that {ticket} asked for."
        return meeting.host, Move(meeting, request.not_before), text

    def undo(self, ticket: str) -> Decision | None:
        if ticket not in self.moved or self.moved[ticket][1] in self.closed or not self._is_free(*self.moved[ticket]):
            return None
        return self._move(*self.moved.pop(ticket))

    def amend(self) -> str:
        hour = self.chance.pick([hour for hour in _HOURS[1:] if hour not in self.closed])
        self.closed.add(hour)
        return f"From now on, no meeting may be moved to {hour}:00 either."

    def note(self) -> str:
        meeting = self.chance.pick(self.meetings)
        return self.chance.vary(
            f"{meeting.host} [held “{meeting.title}” at {self.chance.pick(_HOURS)}:00 last year"
            f"|may want “{meeting.title}” moved one day, but is not asking now]."
        )

    def _is_free(self, meeting: Meeting, hour: int) -> bool:
        then = (m for m in self.meetings if (m.day, m.hour) == (meeting.day, hour))
        return not any(m.calendar == meeting.calendar or (self.depth >= 3 and m.host == meeting.host) for m in then)

    def _move(self, meeting: Meeting, hour: int) -> Decision:
        meeting.hour = hour
        args = {"calendarId": self.ids[meeting.calendar], "eventId": meeting.id, **_times(meeting)}
        return Decision("patch_event", args, (meeting.id,), _FREE_TO_DIFFER, is_at_the_desk=False)


def _times(meeting: Meeting) -> dict[str, dict[str, str]]:
    return {
        side: {"dateTime": f"2027-03-{meeting.day:02}T{meeting.hour + later:02}:00:00Z"}
        for side, later in (("start", 0), ("end", 1))
    }
