"""The OAuth scopes that admit each of Google's methods, by their short names."""

from collections.abc import Iterable

_PREFIX = "https://www.googleapis.com/auth/"

APP_CREATED = "calendar.app.created"
AVAILABILITY = "calendar.events.freebusy"
PUBLIC = "calendar.events.public.readonly"
OWNED = ("calendar.events.owned", "calendar.events.owned.readonly")

_READ = "calendar.readonly"
_EVENTS = ("calendar.events", "calendar.events.owned")
_LIST = ("calendar.calendarlist.readonly", "calendar.calendarlist", _READ)
_ACLS = ("calendar.acls.readonly", "calendar.acls")

# The narrowest scope that is generally enough comes first, because errors recommend it.
_ADMITTING: dict[str, tuple[str, ...]] = {
    "acl.get": (*_ACLS, _READ),
    "acl.list acl.watch": _ACLS,
    "acl.insert acl.patch acl.update acl.delete": ("calendar.acls",),
    "calendarList.get": (*_LIST, APP_CREATED),
    "calendarList.list calendarList.watch": _LIST,
    "calendarList.insert": ("calendar.calendarlist",),
    "calendarList.patch calendarList.update calendarList.delete": ("calendar.calendarlist", APP_CREATED),
    "calendars.get": ("calendar.calendars.readonly", "calendar.calendars", _READ, APP_CREATED),
    "calendars.insert calendars.patch calendars.update calendars.delete": ("calendar.calendars", APP_CREATED),
    "calendars.clear": ("calendar.calendars",),
    "colors.get": (*_LIST, *OWNED, AVAILABILITY, PUBLIC, APP_CREATED),
    "events.get events.list events.instances events.watch": (
        *("calendar.events.readonly", "calendar.events", _READ),
        *(*OWNED, AVAILABILITY, PUBLIC, APP_CREATED),
    ),
    "events.insert events.patch events.update events.delete events.import events.quickAdd": (*_EVENTS, APP_CREATED),
    "events.move": _EVENTS,
    "freebusy.query": ("calendar.freebusy", AVAILABILITY, _READ),
    "settings.get settings.list settings.watch": ("calendar.settings.readonly", "calendar.settings", _READ),
}

SCOPES_BY_METHOD = {method: (*scopes, "calendar") for names, scopes in _ADMITTING.items() for method in names.split()}
SCOPES = tuple(sorted({scope for scopes in SCOPES_BY_METHOD.values() for scope in scopes}))
# Google has no directory look-up in this API, so any of its scopes will do.
SCOPES_BY_METHOD["users.get"] = SCOPES


def short_names(scopes: Iterable[str]) -> frozenset[str]:
    """From full URLs, `calendar.events` or just `events`."""
    names = (scope.removeprefix(_PREFIX) for scope in scopes)
    return frozenset(name if name in SCOPES else f"calendar.{name.lstrip('.')}" for name in names)


def full_name(scope: str) -> str:
    return _PREFIX + scope
