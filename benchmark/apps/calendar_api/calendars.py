"""Calendars themselves."""

from dataclasses import replace
from typing import Annotated, Unpack

from pydantic import Field
from typing_extensions import TypedDict

from benchmark.apps.calendar_api.access import endpoint
from benchmark.apps.calendar_api.arguments import CalendarId, ConferenceProperties
from benchmark.apps.calendar_api.calendar_list import CalendarList, calendar_view
from benchmark.apps.calendar_api.errors import invalid
from benchmark.apps.calendar_api.event_copies import is_cancelled
from benchmark.apps.calendar_api.event_store import EventStore
from benchmark.apps.calendar_api.records import Calendar, Event, ListEntry
from benchmark.apps.calendar_api.times import read_zone
from benchmark.simulation import Arg, Json

_Title = Annotated[str, Field(min_length=1, max_length=255), Arg("Its name.", compare="judged", example="Team events")]
_Description = Annotated[str, Field(max_length=1000)]
_Location = Annotated[str, Field(max_length=500)]


class CalendarFields(TypedDict, total=False):
    description: Annotated[_Description | None, Arg("What it is for.", compare="judged", widget="long_text")]
    location: Annotated[_Location | None, Arg("Where its events are, as free text.", compare="judged")]
    timeZone: Annotated[
        str, Arg("An IANA zone. A new calendar has UTC by default.", incidental=True, widget="time_zone")
    ]
    conferenceProperties: Annotated[ConferenceProperties | None, Arg("Its video calls.", incidental=True)]


class Calendars(EventStore, CalendarList):
    @endpoint("calendars.insert", "write", sentence="creates the calendar “{summary}”")
    def create_calendar(self, summary: _Title, **fields: Unpack[CalendarFields]) -> Json:
        """Create a secondary calendar, owned by the user and added to their list."""
        calendar_id = f"{self.new_id()[:26]}@group.calendar.google.com"
        return self._save(Calendar(id=calendar_id, owner=self.user.email, created_by_app=True), summary, fields)

    @endpoint("calendars.get", "read")
    def get_calendar(self, calendarId: CalendarId) -> Json:
        """A calendar's name, description, place and time zone."""
        return calendar_view(self.open_calendar(calendarId, "reader")[0])

    @endpoint("calendars.patch", "write", sentence="changes the calendar {calendarId}")
    def patch_calendar(
        self, calendarId: CalendarId, summary: _Title | None = None, **fields: Unpack[CalendarFields]
    ) -> Json:
        """Change some fields of a calendar, for everyone who sees it. Needs the owner role."""
        return self._save(self.open_calendar(calendarId, "owner")[0], summary, fields)

    @endpoint("calendars.update", "write", sentence="replaces the details of the calendar {calendarId}")
    def update_calendar(
        self, calendarId: CalendarId, summary: _Title | None = None, **fields: Unpack[CalendarFields]
    ) -> Json:
        """Replace a calendar's details. An omitted description or location is cleared. Needs the owner role."""
        cleared: CalendarFields = {"description": None, "location": None, "conferenceProperties": None}
        return self._save(self.open_calendar(calendarId, "owner")[0], summary, cleared | fields)

    @endpoint(
        "calendars.delete",
        "write",
        sentence="deletes the calendar {calendarId}",
        example={"calendarId": "team-calendar"},
    )
    def delete_calendar(self, calendarId: CalendarId) -> Json:
        """Delete a secondary calendar and all its events, for everyone and for good. Needs the owner role."""
        calendar, _ = self.open_calendar(calendarId, "owner")
        if calendar.primary:
            problem = "a primary calendar cannot be deleted, only emptied with clear_calendar"
            raise invalid("calendarId", problem, "cannotDeletePrimaryCalendar")
        for event in [event for event in self.events.values() if event.calendar_id == calendar.id]:
            self.announce(self.events.delete(event.id))
        for key in [rule.key for rule in self.acl_rules.values() if rule.calendar_id == calendar.id]:
            self.acl_rules.delete(key)
        for entry in self._entries(calendar):
            self.save_entry(replace(entry, deleted=True))
        self.calendars.delete(calendar.id)
        return {}

    @endpoint("calendars.clear", "write", sentence="clears the calendar {calendarId}")
    def clear_calendar(self, calendarId: CalendarId) -> Json:
        """Delete every event on a primary calendar. Needs the owner role."""
        calendar, _ = self.open_calendar(calendarId, "owner")
        if not calendar.primary:
            raise invalid("calendarId", "only a primary calendar can be cleared; delete_calendar removes others")
        for held in Event.held_by(calendar, self.events.values()):
            # Deleting a series has dealt with its changed occurrences.
            if (event := self.events.get(held.id)) and not is_cancelled(event, calendar):
                self.delete_from(calendar, event)
        return {}

    def _entries(self, calendar: Calendar) -> list[ListEntry]:
        return [entry for email in self.users if (entry := self.entry_of(email, calendar))]

    def _save(self, old: Calendar, summary: str | None, fields: CalendarFields) -> Json:
        changes: dict[str, Json] = {
            name: fields.get(name) or "" for name in ("description", "location") if name in fields
        }
        if "timeZone" in fields:
            changes["time_zone"] = read_zone("timeZone", fields["timeZone"])
        if "conferenceProperties" in fields:
            allowed = (fields["conferenceProperties"] or {}).get("allowedConferenceSolutionTypes")
            changes["conference_types"] = Calendar.conference_types if allowed is None else tuple(allowed)
        new = replace(old, summary=summary or old.summary, **changes)
        if new != old:
            new = self.calendars.put(replace(new, updated=self.next_list_stamp()))
            self.account_changed("calendarList", [entry.user for entry in self._entries(new) if not entry.deleted])
        return calendar_view(new)
