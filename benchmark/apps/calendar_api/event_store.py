"""Finds and saves events, and keeps a series, its changed occurrences and its guests in step."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import fields, replace
from functools import cached_property

from benchmark.apps.calendar_api.channels import Channels
from benchmark.apps.calendar_api.errors import gone, not_found
from benchmark.apps.calendar_api.event_copies import guest_of, is_cancelled, occurrence, occurrence_id, with_guest
from benchmark.apps.calendar_api.records import Attendee, Calendar, Event
from benchmark.apps.calendar_api.times import EARLIEST, instant

OCCURRENCE_ID = re.compile(r"(.+)_(\d{8}(?:T\d{6}Z)?)", re.ASCII)
_OF_ONE_OCCURRENCE = {"id", "start", "end", "recurrence", "recurring_event_id", "original_start", "attendees"}
_INHERITED = [field.name for field in fields(Event) if field.name not in _OF_ONE_OCCURRENCE]
_DECLINES_ALL = "declineAllConflictingInvitations"
_DECLINES_NEW = (_DECLINES_ALL, "declineOnlyNewConflictingInvitations")


class EventStore(Channels):
    """One call may save every event of a calendar, so what needs a pass over them all is looked up once a call."""

    _last_saved: Event | None = None

    def find_event(self, event_id: str, calendar: Calendar | None = None) -> Event:
        """A stored event or an occurrence of a stored series, on `calendar` if one is given."""
        event = self.events.get(event_id) or self._occurrence(event_id)
        if event is None or (calendar and not Event.held_by(calendar, [event])):
            raise not_found("event", event_id, "Use an id from list_events, with the calendar that it was listed on.")
        return event

    def zone_of(self, event: Event) -> str:
        home = self.calendars.get(event.calendar_id)
        return home.time_zone if home else "UTC"

    def save_event(self, old: Event | None, new: Event) -> Event:
        if new == old:
            return new
        updated = self.next_stamp([self._last_saved] if self._last_saved else self.events.values())
        if old is None:
            new = replace(new, created=updated)
        elif _schedule(old) != _schedule(new) and new.sequence == old.sequence:
            new = replace(new, sequence=old.sequence + 1)
        new = self._last_saved = self._put(old, self._with_automatic_answers(old, new), updated)
        if old and old.recurrence:
            self._carry_over(old, new)
        if _absence(new).get("autoDeclineMode") == _DECLINES_ALL:
            self._decline_for(new)
        return new

    def delete_from(self, calendar: Calendar, event: Event) -> None:
        """An organiser cancels it for everyone. A guest declines and loses their copy."""
        self.refuse_deleted(calendar, event)
        if guest := guest_of(event, calendar):
            self.save_event(event, with_guest(event, replace(guest, response="declined", removed=True)))
        else:
            self.save_event(event, replace(event, status="cancelled", deleted=True))

    def refuse_deleted(self, calendar: Calendar, event: Event) -> None:
        if is_cancelled(event, calendar):
            advice = "If you meant to delete it, nothing more is needed. Otherwise list the events again."
            raise gone("deleted", f"The event {event.id!r} has been deleted from this calendar.", advice)

    def announce(self, event: Event) -> None:
        for calendar_id in {channel.calendar_id: None for channel in self.channels.values()}:
            if (calendar := self.calendars.get(calendar_id)) and Event.held_by(calendar, [event]):
                self.calendar_changed("events", calendar, event.event_type)

    @cached_property
    def _changed_occurrences(self) -> defaultdict[str | None, list[str]]:
        by_series = defaultdict[str | None, list[str]](list)
        for key, event in self.events.items():
            by_series[event.recurring_event_id].append(key)
        return by_series

    @cached_property
    def _absences(self) -> list[str]:
        return [key for key, event in self.events.items() if event.extras and _absence(event)]

    def _occurrence(self, event_id: str) -> Event | None:
        match = OCCURRENCE_ID.fullmatch(event_id)
        if match and (series := self.events.get(match[1])) and series.recurrence:
            zone = self.zone_of(series)
            with suppress(ValueError, OverflowError):
                if series.series(zone).includes(start := instant(match[2], zone)):
                    found = occurrence(series, start, zone)
                    return found if found.id == event_id else None
        return None

    def _put(self, old: Event | None, new: Event, updated: float) -> Event:
        held = {new.calendar_id, *(attendee.email for attendee in new.attendees)}
        guests = [attendee.email for attendee in old.attendees] if old and not old.private_copy else []
        before = dict.fromkeys([*old.left_calendars, old.calendar_id, *guests]) if old else {}
        saved = replace(new, left_calendars=tuple(name for name in before if name not in held), updated=updated)
        self.announce(saved)
        return self.events.put(saved)

    def _carry_over(self, old: Event, new: Event) -> None:
        """A changed occurrence follows its series in whatever it had not changed, or goes if its date is no more."""
        zone = self.zone_of(new)
        for changed in [self.events[key] for key in self._changed_occurrences[old.id] if key in self.events]:
            original = changed.original_start or changed.start
            start = instant(original, zone)
            kept = new.recurrence and new.series(zone).includes(start)
            if not kept or occurrence_id(new.id, new.series(zone).moments(start)[0]) != changed.id:
                self.events.delete(changed.id)
                continue
            inherited = {
                name: getattr(new, name) for name in _INHERITED if getattr(changed, name) == getattr(old, name)
            }
            if new.status == "cancelled":
                inherited |= {"status": new.status, "deleted": new.deleted}
            if changed.span(zone) == (start, old.series(zone).end(start)):
                inherited["end"] = new.series(zone).moments(start)[1]
            followed = replace(changed, **inherited, attendees=_followed_guests(changed, old, new))
            self._put(changed, followed, new.updated)

    def _with_automatic_answers(self, old: Event | None, new: Event) -> Event:
        """Guests who are away or focusing decline a single event that is new to them or has moved."""
        moved = old is None or _schedule(old) != _schedule(new)
        asked = [
            a for a in new.attendees if a.response == "needsAction" and (moved or (old and not old.attendee(a.email)))
        ]
        if not asked or new.recurrence or new.private_copy:
            return new
        for absence in filter(None, map(self.events.get, self._absences)):
            home = self.calendars.get(absence.calendar_id)
            guest = home and guest_of(new, home)
            if guest and guest in asked and _absence(absence).get("autoDeclineMode") in _DECLINES_NEW:
                new = self._declined(new, guest, absence)
        return new

    def _decline_for(self, absence: Event) -> None:
        home = self.calendars[absence.calendar_id]
        for event in Event.held_by(home, self.events.values()):
            guest = guest_of(event, home)
            if guest and guest.response != "declined" and not event.recurrence and event.status != "cancelled":
                self.save_event(event, self._declined(event, guest, absence))

    def _declined(self, event: Event, guest: Attendee, absence: Event) -> Event:
        """The event with the guest's refusal, if it falls in their absence."""
        zone = self.zone_of(absence)
        low, high = event.span(zone)
        if next(absence.series(zone).overlapping(low, high, EARLIEST), None) is None:
            return event
        message = _absence(absence).get("declineMessage", "")
        return with_guest(event, replace(guest, response="declined", comment=message))


def _schedule(event: Event) -> object:
    return event.start, event.end, event.recurrence, event.status


def _absence(event: Event) -> dict[str, str]:
    if event.event_type not in ("outOfOffice", "focusTime") or event.status == "cancelled":
        return {}
    return dict(event.extras.get(f"{event.event_type}Properties", {}))


def _followed_guests(changed: Event, old: Event, new: Event) -> tuple[Attendee, ...]:
    guests = []
    for guest in changed.attendees:
        before, after = old.attendee(guest.email), new.attendee(guest.email)
        if before is None or after is not None:
            guests.append(after if after and (guest == before or after.removed) else guest)
    return (*guests, *(a for a in new.attendees if not old.attendee(a.email) and not changed.attendee(a.email)))
