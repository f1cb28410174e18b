"""The app, put together from its resources."""

from collections.abc import Mapping
from contextlib import suppress

from benchmark.apps.calendar_api.account import Account
from benchmark.apps.calendar_api.calendars import Calendars
from benchmark.apps.calendar_api.event_fields import DEFAULTS, without_repeats
from benchmark.apps.calendar_api.event_search import EventSearch
from benchmark.apps.calendar_api.event_view import EventView
from benchmark.apps.calendar_api.freebusy import FreeBusy
from benchmark.apps.calendar_api.gym_view import GymView
from benchmark.apps.calendar_api.records import Calendar
from benchmark.apps.calendar_api.world_tools import WorldTools
from benchmark.simulation import Json, ToolError, plain

_NEW_EVENT_DEFAULTS = {**DEFAULTS, "eventType": "default"}
_GONE = {"events": ("status", "cancelled"), "list_entries": ("deleted", True), "acl_rules": ("role", "none")}


class CalendarApi(WorldTools, EventSearch, Calendars, FreeBusy, Account, GymView):
    """Google Calendar's API for several users, with sharing, OAuth scopes, time zones and recurrence."""

    bare_tool_names = True

    def is_private(self, table: str, record: Mapping[str, Json]) -> bool:
        is_on_own_calendar = table == "events" and record["calendar_id"] == self.caller.identity
        return is_on_own_calendar and not record["attendees"] and not record["recurring_event_id"]

    def substance(self, table: str, record: Mapping[str, Json]) -> Json:
        # A deleted event stays on as a cancelled one.
        return None if record["status"] == "cancelled" else {**record, "updated": None, "sequence": None}

    def appearance(self, table: str, before: Json, after: Json) -> tuple[Json, Json]:
        """An occurrence is there before it has a record, and what is deleted keeps one."""
        if after is None or table not in _GONE:
            return before, after
        if before is None and after.get("recurring_event_id"):
            with suppress(ToolError):
                before = plain(self.find_event(after["id"]))
        field, value = _GONE[table]
        was_there = before is None or before[field] != value
        return (before or after, None) if after[field] == value and was_there else (before, after)

    def companions(self, table: str, key: str) -> Mapping[str, list[Calendar]]:
        """Every account has a primary calendar."""
        if table != "users" or self.find_calendar(key):
            return {}
        user = self.users[key]
        own = Calendar(id=key, owner=key, summary=user.name or key, time_zone=user.time_zone, primary=True)
        return {"calendars": [own]}

    def glimpse(self, table: str, key: str) -> tuple[str, ...] | None:
        """Of some events, the caller learns only the times, or only that their calendar is busy on that day."""
        event = self.events.get(key) if table == "events" and self.users else None
        if event is None or event.attendee(self.user.email) or not (calendar := self.calendars.get(event.calendar_id)):
            return None
        view = EventView(self, calendar, self.role_of(self.user.email, calendar), calendar.time_zone)
        if view.role == "none" or view.reveals(event):
            return None
        return (calendar.id, f'"start":"{event.start[:10]}') if view.role == "freeBusyReader" else (event.id,)

    def comparable(self, args: Mapping[str, Json]) -> Mapping[str, Json]:
        """With calendars named by their ids, and without what only repeats a default or a guest's present answer."""
        same = dict(args)
        for name in ("calendarId", "destination", "id"):
            if isinstance(same.get(name), str) and self.users and (calendar := self.find_calendar(same[name])):
                same[name] = calendar.id
        start = same.get("start")
        if same.get("recurrence") and isinstance(start, dict) and start.get("dateTime") and start.get("timeZone"):
            # Equal instants are not enough for a series: its zone decides how daylight saving moves it.
            same["start"] = {**start, "repeatsIn": start["timeZone"]}
        if "start" in same and "eventId" not in same:
            return {name: value for name, value in same.items() if _NEW_EVENT_DEFAULTS.get(name, ...) != value}
        if isinstance(same.get("attendees"), list):
            with suppress(ToolError):
                event = self.find_event(str(same.get("eventId")))
                same["attendees"] = [without_repeats(guest, event) for guest in same["attendees"]]
        return same
