"""The rows of a gym's tables as the calendar app's records, in their JSON form."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from benchmark.apps.calendar_api.access import RANK
from benchmark.apps.calendar_api.arguments import present
from benchmark.apps.calendar_api.event_fields import GUEST_FIELDS, PLAIN_FIELDS
from benchmark.apps.calendar_api.recurrence import series_of
from benchmark.apps.calendar_api.sql_database import Row
from benchmark.apps.calendar_api.times import read_zone
from benchmark.simulation import InputError, Json, ToolError

_SAME_NAME = ("summary", "description", "location")
_EVENT_FIELDS = {
    **{name: name for name in (*_SAME_NAME, "color_id", "sequence")},
    "eventType": "event_type",
    "iCalUID": "ical_uid",
    "privateCopy": "private_copy",
    **PLAIN_FIELDS,
}
_ENTRY_FIELDS = (
    "summary_override",
    "color_id",
    "background_color",
    "foreground_color",
    "hidden",
    "selected",
    "deleted",
)
_OFFICE_FIELDS = ("buildingId", "deskId", "floorId", "floorSectionId", "label")


class SeedRecords:
    """A row has no entry for a null."""

    def __init__(self, tables: dict[str, list[Row]]) -> None:
        self._tables = tables
        self._emails = {row.get("user_id"): str(row.get("email")).lower() for row in tables["users"]}
        self._calendars = {row.get("calendar_id"): row for row in tables["calendars"]}
        self._scopes = {row.get("id"): row for row in tables["scopes"]}
        self._offices = {row.get("id"): row for row in tables["office_locations"]}
        self._series_sizes = Counter(row.get("recurring_event_id") for row in tables["events"])
        self._parts: dict[tuple[str, Json], list[Row]] = defaultdict(list)
        for table, rows in tables.items():
            for row in rows:
                self._parts[table, row.get("event_id")].append(row)

    def by_table(self) -> dict[str, list[Json]]:
        rules = sorted(self._read("acls", self._rule), key=lambda rule: RANK.get(rule["role"], len(RANK)))
        return {
            "users": list(self._read("users", _user)),
            "calendars": list(self._read("calendars", self._calendar)),
            "list_entries": list(self._read("calendars", self._entry)),
            "acl_rules": list({(r["calendar_id"], r["type"], r["grantee"]): r for r in rules}.values()),
            "events": list(self._read("events", self._event)),
        }

    def _read(self, table: str, convert: Callable[[Row], Json]) -> Iterator[Json]:
        for number, row in enumerate(self._tables[table], 1):
            try:
                yield convert(row)
            except KeyError as error:
                raise InputError(f"row {number} of {table} needs {error}, which the seed does not give") from None
            except ToolError as error:
                raise InputError(f"row {number} of {table}: {error.message}") from None
            except (ValueError, TypeError, AttributeError, OverflowError, RecursionError) as error:
                raise InputError(f"row {number} of {table} cannot be read: {str(error)[:200]}") from None

    def _calendar(self, row: Row) -> Json:
        allowed = _loaded(row, "conference_properties", {}).get("allowedConferenceSolutionTypes")
        return {
            "id": row["calendar_id"],
            "owner": self._emails[row["user_id"]],
            "primary": row.get("is_primary", False),
            **_picked(row, *_SAME_NAME, "time_zone"),
            **present(conference_types=allowed),
        }

    def _entry(self, row: Row) -> Json:
        notifications = _loaded(row, "notification_settings", {}).get("notifications") or ()
        return {
            "user": self._emails[row["user_id"]],
            "calendar_id": row["calendar_id"],
            "default_reminders": _loaded(row, "default_reminders", []),
            "notifications": [notification["type"] for notification in notifications],
            **_picked(row, *_ENTRY_FIELDS),
        }

    def _rule(self, row: Row) -> Json:
        scope = self._scopes[row["scope_id"]]
        grantee = "" if scope["type"] == "default" else scope["value"].lower()
        return {
            "calendar_id": row["calendar_id"],
            "type": scope["type"],
            "grantee": grantee,
            "role": row["role"],
            **_picked(row, "id"),
        }

    def _event(self, row: Row) -> Json:
        event_id, calendar = row["event_id"], self._calendars[row["calendar_id"]]
        zone = read_zone("start_timezone", row.get("start_timezone") or calendar.get("time_zone") or "UTC")
        end_zone = read_zone("end_timezone", row.get("end_timezone") or zone)
        start, end = _moment(row["start_datetime"], zone), _moment(row["end_datetime"], end_zone)
        if start[11:19] == end[11:19] == "00:00:00" and start[:10] < end[:10]:
            start, end = start[:10], end[:10]
        reminders = [_picked(part, "method", "minutes") for part in self._parts["reminders", event_id]]
        guests = {
            self._emails[part["user_id"]]: _renamed(part, GUEST_FIELDS)
            for part in self._parts["attendees", event_id]
            if part.get("user_id") in self._emails
        }
        properties = {
            f"{part['scope']}_properties": {k: str(v) for k, v in _loaded(part, "properties", {}).items()}
            for part in self._parts["extended_properties", event_id]
        }
        return {
            "id": event_id,
            "calendar_id": row["calendar_id"],
            "start": start,
            "end": end,
            "time_zone": zone,
            "end_time_zone": None if end_zone == zone else end_zone,
            "creator": self._emails.get(row.get("user_id"), ""),
            "recurrence": self._recurrence(row, start, end, zone),
            "attendees": [{"email": email, **guest} for email, guest in guests.items()],
            "reminders": reminders or None,
            "attachments": [part["file_url"] for part in self._parts["attachments", event_id]],
            "extras": self._extras(row),
            "created": _timestamp(row.get("created_at")),
            "updated": _timestamp(row.get("updated_at")),
            **properties,
            **_renamed(row, _EVENT_FIELDS),
        }

    def _recurrence(self, row: Row, start: str, end: str, zone: str) -> tuple[str, ...]:
        """The gym stores a series as one row for each occurrence, and those stay single events."""
        series = row.get("recurring_event_id")
        if series in (None, "", "NULL") or self._series_sizes[series] == 1:
            text = row.get("recurrence", "")
            lines = tuple(json.loads(text) if text.startswith("[") else text.split())
            # Seeds hold rules that are not valid, such as one with no FREQ.
            with suppress(ToolError):
                series_of(lines, start, end, zone)
                return lines
        return ()

    def _extras(self, row: Row) -> Json:
        extras = {
            name: dict(_loaded(row, name, {})) for name in ("source", "focusTimeProperties", "outOfOfficeProperties")
        }
        for call in self._parts["conference_data", row["event_id"]]:
            video = [{"entryPointType": "video", "uri": call["meeting_uri"]}] if "meeting_uri" in call else []
            extras["conferenceData"] = present(
                entryPoints=[dict(way) for way in _loaded(call, "entry_points", video)],
                conferenceSolution=present(key=present(type=call.get("solution_type")), name=call.get("solution_name")),
                notes=call.get("notes"),
            )
        for place in self._parts["working_location_properties", row["event_id"]]:
            extras["workingLocationProperties"] = present(
                type=place["type"],
                customLocation=present(label=place.get("customLocationLabel")),
                officeLocation=_picked(self._offices.get(place.get("officeLocationId"), {}), *_OFFICE_FIELDS),
            )
        for birthday in self._parts["birthday_properties", row["event_id"]]:
            extras["birthdayProperties"] = _picked(birthday, "type")
        return present(**extras)


def _user(row: Row) -> Json:
    names = {"name": "name", "timezone": "time_zone"}
    return {"id": row["user_id"], "email": row["email"], "settings": _picked(row, "locale"), **_renamed(row, names)}


def _picked(row: Row, *names: str) -> Row:
    return {name: row[name] for name in names if name in row}


def _renamed(row: Row, names: dict[str, str]) -> Row:
    return {field: row[column] for column, field in names.items() if column in row}


def _loaded(row: Row, name: str, default: Json) -> Json:
    return (json.loads(row[name]) if row.get(name) else None) or default


def _moment(text: str, zone: str) -> str:
    """The gym ignores offsets, and its seeds put +00:00 after a wall clock. Any other offset is meant."""
    moment = datetime.fromisoformat(text).replace(microsecond=0)
    return (moment if moment.utcoffset() else moment.replace(tzinfo=ZoneInfo(zone))).isoformat()


def _timestamp(text: str | None) -> float:
    if not text:
        return 0.0
    moment = datetime.fromisoformat(text)
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
