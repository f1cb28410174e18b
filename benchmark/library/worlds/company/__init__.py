"""A company's teams, offices and meetings, in the calendar API."""

from dataclasses import replace
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from benchmark.apps.calendar_api import CalendarApi
from benchmark.library.chance import Chance
from benchmark.library.worlds.company.schedule import Schedule
from benchmark.library.worlds.company.staff import Staff
from benchmark.simulation import AppData, World, plain


def company_world(seed: int, size: int) -> World:
    """The first user's `updated` is the midnight that begins the world's present day, a Monday."""
    chance = Chance("company", seed)
    staff = Staff(chance, size)
    user, *colleagues = staff.users
    today = datetime(2027, 1, 4, tzinfo=ZoneInfo(user.time_zone)) + timedelta(weeks=chance.number(1, 44))
    app = AppData.of(
        CalendarApi,
        users=[replace(user, updated=today.timestamp(), settings={"weekStart": "1"}), *colleagues],
        groups=staff.groups,
        calendars=staff.calendars,
        acl_rules=staff.rules,
        list_entries=staff.entries,
        # As JSON, so that their times are spelled as they will be once stored and read again.
        events=plain(Schedule(staff, today, size).events),
    )
    return World({"CalendarApi": app})
