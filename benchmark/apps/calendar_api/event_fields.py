"""Applies a call's fields to an event, by the rules of a patch, and checks the event that results."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from benchmark.apps.calendar_api.arguments import read_email
from benchmark.apps.calendar_api.colors import read_color
from benchmark.apps.calendar_api.errors import invalid, malformed, missing
from benchmark.apps.calendar_api.event_arguments import EventReminders, Guest, Time
from benchmark.apps.calendar_api.records import Attendee, Calendar, Event, Reminder
from benchmark.apps.calendar_api.times import DAY, instant, is_date, read_date, read_time, read_zone
from benchmark.simulation import Json

Fields = Mapping[str, Json]

DEFAULTS: Fields = {
    "status": "confirmed",
    "visibility": "default",
    "transparency": "opaque",
    "guestsCanInviteOthers": True,
    "guestsCanModify": False,
    "guestsCanSeeOtherGuests": True,
    "reminders": {"useDefault": True},
}
_TEXTS = ("summary", "description", "location")
PLAIN_FIELDS = {
    "status": "status",
    "visibility": "visibility",
    "transparency": "transparency",
    "guestsCanInviteOthers": "guests_can_invite_others",
    "guestsCanModify": "guests_can_modify",
    "guestsCanSeeOtherGuests": "guests_can_see_other_guests",
}
GUEST_FIELDS = {
    "displayName": "name",
    "optional": "optional",
    "resource": "resource",
    "responseStatus": "response",
    "comment": "comment",
    "additionalGuests": "additional_guests",
}
_TYPE_PROPERTIES = {f"{kind}Properties": kind for kind in ("focusTime", "outOfOffice", "birthday", "workingLocation")}
_TYPE_DEFAULTS: dict[str, Fields] = {
    "workingLocation": {"visibility": "public", "transparency": "transparent"},
    "birthday": {"visibility": "private", "transparency": "transparent", "recurrence": ["RRULE:FREQ=YEARLY"]},
}


def replaced(event: Event, fields: Fields, new_id: Callable[[], str]) -> Event:
    """With every field that the call leaves out back at its default."""
    emptied = (*_TEXTS, "attendees", "recurrence", "colorId", "attachments", "conferenceData", "extendedProperties")
    defaults = {**dict.fromkeys(emptied), **DEFAULTS, **_TYPE_DEFAULTS.get(event.event_type, {})}
    extras = {name: value for name, value in event.extras.items() if name in ("conferenceData", "organizer")}
    bare = replace(
        event, time_zone=None, end_time_zone=None, private_properties={}, shared_properties={}, extras=extras
    )
    for name in ("start", "end"):
        if not (fields[name].get("date") or fields[name].get("dateTime")):
            raise missing(f"{name}.dateTime", f"give it, or {name}.date for an all-day event")
    return patched(bare, {**defaults, **fields}, new_id)


def patched(event: Event, fields: Fields, new_id: Callable[[], str]) -> Event:
    """Objects are merged, lists are replaced, and null clears."""
    changes: dict[str, Json] = {name: fields[name] or "" for name in _TEXTS if name in fields}
    changes |= {stored: fields[name] for name, stored in PLAIN_FIELDS.items() if name in fields}
    if fields.get("eventType", event.event_type) != event.event_type:
        raise invalid("eventType", f"it is {event.event_type} and cannot change", "eventTypeRestriction")
    if fields.get("sequence", event.sequence) < event.sequence:
        raise invalid("sequence", f"it cannot be below the event's {event.sequence}; read the event again")
    changes["sequence"] = fields.get("sequence", event.sequence)
    start, zone = _time("start", fields.get("start"), event.start, event.time_zone)
    end, end_zone = _time("end", fields.get("end"), event.end, event.end_time_zone or event.time_zone)
    changes |= {"start": start, "end": end, "time_zone": zone, "end_time_zone": None if end_zone == zone else end_zone}
    if "colorId" in fields:
        changes["color_id"] = read_color("event", fields["colorId"])
    if "recurrence" in fields:
        changes["recurrence"] = tuple(fields["recurrence"] or ())
    if "attendees" in fields:
        changes["attendees"] = _attendees(event, fields["attendees"] or [])
    if "reminders" in fields:
        changes["reminders"] = _reminders(event, fields["reminders"])
    if "attachments" in fields and fields.get("supportsAttachments"):
        changes["attachments"] = tuple(attachment["fileUrl"] for attachment in fields["attachments"] or ())
    if "extendedProperties" in fields:
        given = fields["extendedProperties"]
        for scope, old in (("private", event.private_properties), ("shared", event.shared_properties)):
            changes[f"{scope}_properties"] = {} if given is None else _merged(old, given.get(scope, {}))
    changed = replace(event, **changes, extras=_extras(event, fields, new_id))
    _check_times(changed)
    if (
        changed.recurrence
        and not is_date(start)
        and fields.keys() & {"recurrence", "start"}
        and not (zone and end_zone)
    ):
        raise missing(f"{'end' if zone else 'start'}.timeZone", "a recurring event needs the zone in which it repeats")
    return replace(changed, deleted=False) if changed.deleted and changed.status != "cancelled" else changed


def check_type(event: Event, calendar: Calendar) -> None:
    """What Google demands of the special types of event."""
    kind, all_day = event.event_type, is_date(event.start)
    one_day = instant(event.end) - instant(event.start) == DAY
    problem = None
    if kind in ("default", "fromGmail"):
        return
    if not calendar.primary:
        problem = "can only be on a primary calendar"
    elif kind in ("focusTime", "outOfOffice") and (all_day or event.transparency != "opaque"):
        problem = "need a dateTime and the transparency 'opaque'"
    elif kind == "birthday" and not (all_day and one_day):
        problem = "are all-day events of one day"
    elif kind == "workingLocation" and (event.visibility, event.transparency) != ("public", "transparent"):
        problem = "need the visibility 'public' and the transparency 'transparent'"
    elif kind == "workingLocation" and all_day and not one_day:
        problem = "last one day if they are all-day"
    elif kind == "workingLocation" and "workingLocationProperties" not in event.extras:
        raise missing("workingLocationProperties", "a workingLocation event says where")
    if problem:
        raise invalid("eventType", f"{kind} events {problem}", "eventTypeRestriction")


def without_repeats(guest: Json, event: Event) -> Json:
    """A call's entry for a guest, without the fields that would leave that guest as they are."""
    known = event.attendee(str(guest.get("email")).strip().lower()) if isinstance(guest, dict) else None
    if known is None:
        return guest
    return {k: v for k, v in guest.items() if k not in GUEST_FIELDS or getattr(known, GUEST_FIELDS[k]) != v}


def _time(name: str, given: Time | None, moment: str, zone: str | None) -> tuple[str, str | None]:
    if not given:
        return moment, zone
    if "timeZone" in given:
        zone = None if given["timeZone"] is None else read_zone(f"{name}.timeZone", given["timeZone"])
    day, time = given.get("date"), given.get("dateTime")
    if day and time:
        raise invalid(name, "give date or dateTime, not both")
    if day:
        return read_date(f"{name}.date", day), zone
    if not time:
        return moment, zone
    read = read_time(f"{name}.dateTime", time, zone)
    # The same instant in another offset is no change.
    return moment if moment and not is_date(moment) and instant(read) == instant(moment) else read, zone


def _check_times(event: Event) -> None:
    all_day = is_date(event.start)
    if all_day != is_date(event.end):
        raise invalid("end", "start and end must both have a date or both have a dateTime")
    if instant(event.end) < instant(event.start) + all_day:
        problem = "it is the day after the event's last, so it must follow" if all_day else "it cannot come before"
        raise invalid("end", f"{problem} the start, {event.start}", "timeRangeEmpty")
    if event.recurrence:
        if event.recurring_event_id:
            raise invalid("recurrence", f"an occurrence cannot recur; change the series {event.recurring_event_id}")
        event.series("UTC")


def _attendees(event: Event, guests: list[Guest]) -> tuple[Attendee, ...]:
    """A guest who was invited before keeps what the call does not mention, such as their answer."""
    known = {attendee.email: attendee for attendee in event.attendees}
    listed = {}
    for position, guest in enumerate(guests):
        email = read_email(f"attendees.{position}.email", guest["email"])
        given: dict[str, Json] = {GUEST_FIELDS[name]: value for name, value in guest.items() if name in GUEST_FIELDS}
        listed[email] = replace(known.get(email) or Attendee(email=email), **given)
    return tuple(listed.values())


def _reminders(event: Event, given: EventReminders | None) -> tuple[Reminder, ...] | None:
    if given and given.get("useDefault") and given.get("overrides"):
        problem = "useDefault must be false when there are overrides"
        raise invalid("reminders", problem, "cannotUseDefaultRemindersAndSpecifyOverride")
    if given is None or given.get("useDefault"):
        return None
    if "overrides" in given:
        return tuple(Reminder(**reminder) for reminder in given["overrides"] or ())
    return event.reminders or () if given else event.reminders


def _extras(event: Event, fields: Fields, new_id: Callable[[], str]) -> dict[str, Json]:
    given = {name: fields[name] for name in ("source", *_TYPE_PROPERTIES) if name in fields}
    for name, kind in _TYPE_PROPERTIES.items():
        if given.get(name) and kind != event.event_type:
            raise invalid(name, f"it needs the eventType {kind}", "eventTypeRestriction")
    url = (given.get("source") or {}).get("url")
    if url is not None and not url.lower().startswith(("http://", "https://")):
        raise malformed("source.url", url, "an HTTP or HTTPS address", "https://example.com/ticket/17")
    extras = _merged(
        event.extras, {k: None if v is None else _merged(event.extras.get(k, {}), v) for k, v in given.items()}
    )
    if "conferenceData" in fields and fields.get("conferenceDataVersion"):
        conference = _conference(extras.get("conferenceData", {}), fields["conferenceData"], new_id)
        extras = _merged(extras, {"conferenceData": conference})
    return extras


def _conference(old: Json, given: Json, new_id: Callable[[], str]) -> Json:
    if not given or "createRequest" not in given:
        return given or None
    request = given["createRequest"]
    if "createRequest" in old and old["createRequest"].get("requestId") == request.get("requestId"):
        return old
    letters = "".join(chr(ord("a") + byte % 26) for byte in bytes.fromhex(new_id()))
    code = f"{letters[:3]}-{letters[3:7]}-{letters[7:10]}"
    return {
        **given,
        "createRequest": {**request, "status": {"statusCode": "success"}},
        "conferenceId": code,
        "conferenceSolution": {"key": {"type": "hangoutsMeet"}, "name": "Google Meet"},
        "entryPoints": [{"entryPointType": "video", "uri": f"https://meet.google.com/{code}"}],
    }


def _merged(old: Fields, given: Fields) -> dict[str, Json]:
    return {name: value for name, value in {**old, **given}.items() if value is not None}
