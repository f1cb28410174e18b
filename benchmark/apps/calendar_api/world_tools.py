"""What other people do while the agent works. These tools need no role, scope or token."""

from dataclasses import replace
from typing import Annotated

from benchmark.apps.calendar_api.account import SettingId, settings_of
from benchmark.apps.calendar_api.acl import Acl, GrantedRole, rule_for
from benchmark.apps.calendar_api.errors import not_found
from benchmark.apps.calendar_api.event_arguments import EventId
from benchmark.apps.calendar_api.event_copies import with_guest
from benchmark.apps.calendar_api.event_fields import patched
from benchmark.apps.calendar_api.events import Events
from benchmark.apps.calendar_api.records import Calendar, GranteeType, Response, Role, User, Visibility
from benchmark.apps.calendar_api.times import is_date, read_zone
from benchmark.simulation import Arg, Json, Notice, tool

_Calendar = Annotated[
    str, Arg("A calendar's id, or the address of a primary calendar's owner.", refers="calendars", example="primary")
]
_Start = Annotated[str, Arg("A time with offset, or a date.", widget="rfc3339", example="2027-03-01T10:00:00-05:00")]
_End = Annotated[str, Arg("A time with offset, or a date.", widget="rfc3339", example="2027-03-01T11:00:00-05:00")]
_Grantee = Annotated[str, Arg("A user's or group's address, a domain, or 'default'.", example="bob@example.com")]
_Account = Annotated[str | None, Arg("Whose; the user who acts if empty.", refers="users")]


class WorldTools(Events, Acl):
    @tool(
        "write",
        by="world",
        notice=Notice("medium", "“{summary}” was booked on the calendar {calendarId}, from {start} to {end}."),
        sentence="books “{summary}” on {calendarId} at {start}",
    )
    def book_event(
        self,
        calendarId: _Calendar,
        summary: Annotated[str, Arg("The title.", example="Design review")],
        start: _Start,
        end: _End,
        attendees: Annotated[list[str] | None, Arg("The guests' addresses.", refers="users")] = None,
        description: Annotated[str, Arg("Notes or an agenda.", widget="long_text")] = "",
        location: Annotated[str, Arg("Where it takes place.")] = "",
        visibility: Annotated[Visibility, Arg("'private' hides its details from readers.")] = "default",
        recurrence: Annotated[list[str] | None, Arg("RRULE and EXDATE lines.")] = None,
    ) -> Json:
        """A calendar's owner books an event on it. Returns the event's id as `id`."""
        calendar = self._any_calendar(calendarId)
        fields = {
            "summary": summary,
            "description": description,
            "location": location,
            "visibility": visibility,
            "recurrence": recurrence,
            "attendees": [{"email": email} for email in attendees or ()],
            **_times(start, end, calendar.time_zone),
        }
        return {"id": self.add_event(calendar, calendar.owner, fields).id}

    @tool(
        "write",
        by="world",
        notice=Notice("medium", "The event {eventId} was moved, and now runs from {start} to {end}."),
        sentence="moves the event {eventId} to {start}",
    )
    def reschedule_event(self, eventId: EventId, start: _Start, end: _End) -> Json:
        """The organiser moves an event, a series or one occurrence to another time."""
        event = self.find_event(eventId)
        self.save_event(event, patched(event, _times(start, end, event.time_zone or self.zone_of(event)), self.new_id))
        return {"id": event.id}

    @tool(
        "write",
        by="world",
        notice=Notice("medium", "The event {eventId} was cancelled."),
        sentence="cancels the event {eventId}",
    )
    def cancel_event(self, eventId: EventId) -> Json:
        """The organiser cancels an event, a series or one occurrence."""
        event = self.find_event(eventId)
        self.delete_from(self._any_calendar(event.calendar_id), event)
        return {"id": event.id}

    @tool(
        "write",
        by="world",
        notice=Notice("medium", "{attendee} answered the invitation to the event {eventId}: {response}."),
        sentence="has {attendee} answer {response} to the event {eventId}",
    )
    def respond_to_event(
        self,
        eventId: EventId,
        attendee: Annotated[str, Arg("The guest's address.", refers="users", example="bob@example.com")],
        response: Annotated[Response, Arg("Their answer.", example="declined")],
        comment: Annotated[str, Arg("A note that the organiser sees on the event.")] = "",
    ) -> Json:
        """A guest accepts or declines an invitation."""
        event = self.find_event(eventId)
        if (guest := event.attendee(attendee.lower())) is None:
            raise not_found("guest", attendee, "Name someone who is invited to the event.")
        self.save_event(event, with_guest(event, replace(guest, response=response, comment=comment)))
        return {"id": event.id}

    @tool(
        "write",
        by="world",
        notice=Notice("medium", "The calendar {calendarId} is now shared with {grantee} as {role}."),
        sentence="shares {calendarId} with {grantee} as {role}",
    )
    def share_calendar(self, calendarId: _Calendar, grantee: _Grantee, role: GrantedRole) -> None:
        """A calendar's owner shares it, or changes a grantee's role."""
        self._share(calendarId, grantee, role)

    @tool(
        "write",
        by="world",
        notice=Notice("high", "The calendar {calendarId} is no longer shared with {grantee}."),
        sentence="stops sharing {calendarId} with {grantee}",
    )
    def revoke_share(self, calendarId: _Calendar, grantee: _Grantee) -> None:
        """A calendar's owner takes a grantee's access away."""
        self._share(calendarId, grantee, "none")

    @tool(
        "write",
        by="world",
        notice=Notice("high", "The calendar's access token has expired."),
        sentence="expires the access token",
    )
    def expire_token(self, user: _Account = None) -> None:
        """A user's access token expires, so that each of their calls fails with 401."""
        self._set_token(user, expired=True)

    @tool(
        "write",
        by="world",
        notice=Notice("medium", "The calendar's access token works again."),
        sentence="restores the access token",
    )
    def restore_token(self, user: _Account = None) -> None:
        """A user signs in again."""
        self._set_token(user, expired=False)

    @tool(
        "write",
        by="world",
        notice=Notice("high", "The calendar setting {settingId} is now {value}."),
        sentence="sets {settingId} to {value}",
    )
    def change_setting(
        self,
        settingId: SettingId,
        value: Annotated[str, Arg("The new value, as text.", example="Europe/London")],
        user: _Account = None,
    ) -> None:
        """A user changes one of their settings, such as their time zone."""
        account = self._account(user)
        if settingId not in settings_of(account):
            raise not_found("setting", settingId, f"The settings are {', '.join(settings_of(account))}.")
        if settingId == "timezone":
            account = replace(account, time_zone=read_zone("value", value))
        else:
            account = replace(account, settings={**account.settings, settingId: value})
        self.users.put(replace(account, updated=self.next_stamp([account])))
        self.account_changed("settings", [account.email])

    def _any_calendar(self, given: str) -> Calendar:
        return self.find_calendar(given) or self.calendars.need(given)

    def _account(self, email: str | None) -> User:
        return self.users.need(email.lower()) if email else self.user

    def _set_token(self, email: str | None, *, expired: bool) -> None:
        self.users.put(replace(self._account(email), token_expired=expired))

    def _share(self, calendar_id: str, grantee: str, role: Role) -> None:
        calendar = self._any_calendar(calendar_id)
        kind: GranteeType = "group" if grantee.lower() in self.groups else "user"
        if "@" not in grantee:
            kind = "default" if grantee == "default" else "domain"
        rule = rule_for(calendar, kind, grantee, role)
        if role == "none" and rule.key not in self.acl_rules:
            raise not_found("sharing rule", rule.scope, "Name a grantee that the calendar is shared with.")
        self.save_rule(calendar, rule)


def _times(start: str, end: str, zone: str) -> dict[str, Json]:
    moments = {"start": start, "end": end}
    return {name: {"date" if is_date(text) else "dateTime": text, "timeZone": zone} for name, text in moments.items()}
