"""The app, put together from its resources."""

from collections.abc import Mapping

from benchmark.apps.calendar_api.account import Account
from benchmark.apps.calendar_api.calendars import Calendars
from benchmark.apps.calendar_api.event_fields import DEFAULTS
from benchmark.apps.calendar_api.event_search import EventSearch
from benchmark.apps.calendar_api.freebusy import FreeBusy
from benchmark.apps.calendar_api.gym_view import GymView
from benchmark.apps.calendar_api.world_tools import WorldTools
from benchmark.simulation import Json

_NEW_EVENT_DEFAULTS = {**DEFAULTS, "eventType": "default"}


class CalendarApi(WorldTools, EventSearch, Calendars, FreeBusy, Account, GymView):
    """Google Calendar's API for several users, with sharing, OAuth scopes, time zones and recurrence."""

    bare_tool_names = True

    def comparable(self, args: Mapping[str, Json]) -> Mapping[str, Json]:
        """With calendars named by their ids, and without the defaults that a call for a new event spells out."""
        same = dict(args)
        for name in ("calendarId", "destination", "id"):
            if isinstance(same.get(name), str) and self.users and (calendar := self.find_calendar(same[name])):
                same[name] = calendar.id
        if "start" in same and "eventId" not in same:
            return {name: value for name, value in same.items() if _NEW_EVENT_DEFAULTS.get(name, ...) != value}
        return same
