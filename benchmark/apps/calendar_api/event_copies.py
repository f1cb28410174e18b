"""An event as it is on one calendar: the organiser's, a guest's copy, or one occurrence of a series."""

from dataclasses import replace

from benchmark.apps.calendar_api.errors import forbidden
from benchmark.apps.calendar_api.records import Attendee, Calendar, Event, Reminder
from benchmark.apps.calendar_api.times import instant, is_date, written
from benchmark.simulation import Json, plain

_UNSHARED: dict[str, Json] = {"reminders": None, "color_id": "", "private_properties": {}}
_PERSONAL = (*_UNSHARED, "transparency", "visibility")
"""What each guest can set for their copy alone."""


def guest_of(event: Event, calendar: Calendar) -> Attendee | None:
    """The calendar's owner, if the event is there as an invitation."""
    if event.calendar_id == calendar.id or not calendar.primary or event.private_copy:
        return None
    return event.attendee(calendar.owner)


def is_cancelled(event: Event, calendar: Calendar) -> bool:
    if event.status == "cancelled" or event.calendar_id == calendar.id:
        return event.status == "cancelled"
    guest = guest_of(event, calendar)
    return guest is None or guest.removed


def copy_on(event: Event, calendar: Calendar) -> Event:
    guest = guest_of(event, calendar)
    if guest is None or not (guest.own or event.reminders is not None or event.color_id or event.private_properties):
        return event
    own = _UNSHARED | {name: value for name, value in guest.own.items() if name in _PERSONAL}
    if own["reminders"] is not None:
        own["reminders"] = tuple(Reminder(**reminder) for reminder in own["reminders"])
    return replace(event, **own)


def with_guest(event: Event, guest: Attendee) -> Event:
    return replace(event, attendees=tuple(guest if old.email == guest.email else old for old in event.attendees))


def changed_by_guest(event: Event, calendar: Calendar, guest: Attendee, wanted: Event, organizer: str) -> Event:
    """The shared record after a guest changes their copy to `wanted`."""
    before = copy_on(event, calendar)
    own = {name: plain(getattr(wanted, name)) for name in _PERSONAL if getattr(wanted, name) != getattr(before, name)}
    answer = replace(wanted.attendee(guest.email) or guest, own=guest.own | own)
    if wanted.status == "cancelled" != event.status:
        return with_guest(event, replace(answer, response="declined", removed=True))
    invited = tuple(
        Attendee(email=a.email, optional=a.optional) for a in wanted.attendees if not event.attendee(a.email)
    )
    shared = replace(wanted, attendees=event.attendees, **{name: getattr(event, name) for name in _PERSONAL})
    if (shared.start, shared.end) == (event.start, event.end):
        # An event with no zone is shown in the guest's, and sending that back changes nothing.
        shared = replace(shared, time_zone=event.time_zone, end_time_zone=event.end_time_zone)
    lacking = "guestsCanModify" if shared != event else "guestsCanInviteOthers" if invited else None
    if lacking and not (event.guests_can_modify or (shared == event and event.guests_can_invite_others)):
        raise forbidden(
            "forbiddenForNonOrganizer",
            f"Only the organiser, {organizer}, can make this change, because {lacking} is false.",
            "A guest can patch their own answer, reminders and colour. Ask the organiser for anything else.",
            required_role="organizer",
            organizer=organizer,
        )
    return with_guest(replace(shared, attendees=event.attendees + invited), answer)


def occurrence_id(series_id: str, start: str) -> str:
    compact = start if is_date(start) else written(instant(start), "UTC")
    return f"{series_id}_{compact.replace('-', '').replace(':', '')}"


def occurrence(series: Event, start: int, calendar_zone: str) -> Event:
    first, last = series.series(calendar_zone).moments(start)
    return replace(
        series,
        id=occurrence_id(series.id, first),
        start=first,
        end=last,
        recurrence=(),
        recurring_event_id=series.id,
        original_start=first,
    )
