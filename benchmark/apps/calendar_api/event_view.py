"""Events in the shape of Google's answers, with as much detail as the caller may see."""

from dataclasses import dataclass

from benchmark.apps.calendar_api.access import RANK, Access
from benchmark.apps.calendar_api.arguments import etag, present
from benchmark.apps.calendar_api.event_copies import copy_on, guest_of, is_cancelled
from benchmark.apps.calendar_api.records import Attendee, Calendar, Event, Role
from benchmark.apps.calendar_api.times import instant, is_date, stamp, written
from benchmark.simulation import Json


@dataclass
class EventView:
    """How one caller, who has `role`, sees the events of one calendar."""

    app: Access
    calendar: Calendar
    role: Role
    zone: str
    most_attendees: int | None = None

    def __post_init__(self) -> None:
        self._self = self.calendar.owner if self.calendar.primary else self.calendar.id
        self._people: dict[str, Json] = {}

    def reveals(self, event: Event) -> bool:
        """Whether the caller sees more than the event's times."""
        if self.role == "freeBusyReader" or not self._holds(event):
            return False
        if RANK[self.role] >= RANK["writer"] or not (event.is_private or copy_on(event, self.calendar).is_private):
            return True
        return event.attendee(self.app.user.email) is not None

    def attendees(self, event: Event) -> tuple[Attendee, ...]:
        if event.guests_can_see_other_guests or not (guest := guest_of(event, self.calendar)):
            return event.attendees
        return (guest,)

    def organizer(self, event: Event) -> Json:
        if "organizer" in event.extras:
            return {"email": "", **event.extras["organizer"]}
        if event.calendar_id not in self._people:
            home = self.app.calendars.get(event.calendar_id)
            email = home.owner if home and home.primary else event.calendar_id
            name = home and home.summary != email and home.summary
            self._people[event.calendar_id] = present(email=email, displayName=name, self=email == self._self)
        return self._people[event.calendar_id]

    def show(self, shared: Event) -> Json:
        event = copy_on(shared, self.calendar)
        shown: dict[str, Json] = {
            "kind": "calendar#event",
            "etag": etag(event.updated),
            "id": event.id,
            "status": "cancelled" if is_cancelled(event, self.calendar) else event.status,
        }
        if event.original_start:
            shown["recurringEventId"] = event.recurring_event_id
            shown["originalStartTime"] = self._time(event.original_start, event.time_zone)
        if self.reveals(shared):
            shown |= self._details(event)
        elif not self._holds(event):
            return shown
        shown["start"] = self._time(event.start, event.time_zone)
        shown["end"] = self._time(event.end, event.end_time_zone or event.time_zone)
        return shown | present(
            iCalUID=event.uid,
            recurrence=event.recurrence,
            visibility=event.visibility != "default" and event.visibility,
            transparency=event.transparency != "opaque" and event.transparency,
            updated=event.updated and stamp(event.updated),
        )

    def _holds(self, event: Event) -> bool:
        return event.calendar_id == self.calendar.id or guest_of(event, self.calendar) is not None

    def _time(self, moment: str, zone: str | None) -> Json:
        if is_date(moment):
            return {"date": moment}
        return {"dateTime": written(instant(moment), self.zone), "timeZone": zone or self.calendar.time_zone}

    def _details(self, event: Event) -> dict[str, Json]:
        organizer, attendees = self.organizer(event), self.attendees(event)
        omitted = self.most_attendees is not None and len(attendees) > self.most_attendees
        home = self.app.calendars.get(event.calendar_id)
        creator = event.creator or (home.owner if home else "")
        details = present(
            summary=event.summary,
            description=event.description,
            location=event.location,
            colorId=event.color_id,
            created=event.created and stamp(event.created),
            creator=present(email=creator, self=creator == self._self),
            organizer=organizer,
            attendees=[self._attendee(a, organizer) for a in attendees if not omitted or a.email == self._self],
            attendeesOmitted=omitted,
            attachments=[{"fileUrl": url} for url in event.attachments],
            extendedProperties=(event.private_properties or event.shared_properties)
            and present(private=event.private_properties, shared=event.shared_properties),
            hangoutLink=event.extras and video_link(event),
            guestsCanModify=event.guests_can_modify,
            privateCopy=event.private_copy,
            reminders={"useDefault": event.reminders is None, **present(overrides=event.reminders)},
            eventType=event.event_type,
        )
        if not event.guests_can_invite_others:
            details["guestsCanInviteOthers"] = False
        if not event.guests_can_see_other_guests:
            details["guestsCanSeeOtherGuests"] = False
        return {**details, **event.extras, "sequence": event.sequence}

    def _attendee(self, attendee: Attendee, organizer: Json) -> Json:
        shown: dict[str, Json] = {"email": attendee.email, "responseStatus": attendee.response}
        # Most guests have nothing else, and a listing shows many.
        if attendee.name or attendee.optional or attendee.resource or attendee.comment or attendee.additional_guests:
            shown |= present(
                displayName=attendee.name,
                optional=attendee.optional,
                resource=attendee.resource,
                comment=attendee.comment,
                additionalGuests=attendee.additional_guests,
            )
        if attendee.email == organizer.get("email"):
            shown["organizer"] = True
        if attendee.email == self._self:
            shown["self"] = True
        return shown


def video_link(event: Event) -> str | None:
    for way in event.extras.get("conferenceData", {}).get("entryPoints", ()):
        if way.get("entryPointType") == "video":
            return str(way.get("uri", ""))
    return None
