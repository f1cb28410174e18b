"""A calendar API with the Calendar Gym's tools and Google Calendar's behaviour."""

from benchmark.apps.calendar_api.app import CalendarApi
from benchmark.apps.calendar_api.records import AclRule, Attendee, Calendar, Event, Group, ListEntry, Reminder, User
from benchmark.apps.calendar_api.scopes import SCOPES

__all__ = [
    "SCOPES",
    "AclRule",
    "Attendee",
    "Calendar",
    "CalendarApi",
    "Event",
    "Group",
    "ListEntry",
    "Reminder",
    "User",
]
