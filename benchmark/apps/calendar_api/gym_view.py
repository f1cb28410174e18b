"""The app's records as the rows that the Calendar Gym would hold."""

import json
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime

from benchmark.apps.calendar_api.acl import Acl
from benchmark.apps.calendar_api.colors import FOREGROUND, PALETTES
from benchmark.apps.calendar_api.event_view import video_link
from benchmark.apps.calendar_api.gym_tables import COLUMNS, declarations, row_key
from benchmark.apps.calendar_api.records import Calendar, Event, ListEntry
from benchmark.apps.calendar_api.sql_database import Row
from benchmark.apps.calendar_api.sql_sandbox import select
from benchmark.apps.calendar_api.times import is_date
from benchmark.simulation import Json, plain

_Rows = Iterator[tuple[str, Row]]


class GymView(Acl):
    def query(self, sql: str) -> list[dict[str, Json]]:
        """The rows of one SELECT on the gym's tables. Raises InputError if it is wrong, writes or passes a limit."""
        tables = {table: (declarations(table), rows) for table, rows in self._tables().items()}
        return select([sql], tables, datetime.fromtimestamp(self.now, UTC))[0]

    def derived_rows(self) -> _Rows:
        """What the records alone give, by table."""
        scopes: dict[str, Row] = {}
        guests = {guest.email: guest.name for event in self.events.values() for guest in event.attendees}
        for user in self.users.values():
            known = {"user_id": self._id_of(user.email), "email": user.email, "name": user.name, "is_active": 1}
            yield "users", {**known, "timezone": user.time_zone, "is_verified": 1}
            yield "settings", {"id": "timezone", "user_id": known["user_id"], "value": user.time_zone}
        # The gym makes a user of every guest, and verifiers join on that.
        for email, name in guests.items():
            if email not in self.users:
                yield "users", {"user_id": email, "email": email, "name": name, "is_active": 1, "is_verified": 0}
        for calendar in self.calendars.values():
            yield "calendars", self._calendar_row(calendar)
            for rule in (rule for rule in self.rules_of(calendar) if rule.role != "none"):
                scope = {"id": rule.scope, "type": rule.type, "value": rule.grantee or None}
                seeded = self.seed_rows.get(key := row_key("scopes", scope))
                scopes[key] = {**scope, "id": seeded.seeded.get("id", rule.scope) if seeded else rule.scope}
                granted = {"user_id": self._id_of(calendar.owner), "scope_id": scopes[key]["id"], "role": rule.role}
                yield (
                    "acls",
                    {"id": rule.id or rule.scope, "calendar_id": calendar.id, **granted, **_dates(rule.updated)},
                )
        yield from (("scopes", scope) for scope in scopes.values())
        for event in self.events.values():
            if not event.deleted:
                yield "events", self._event_row(event)
                yield from ((table, {"event_id": event.id, **row}) for table, row in self._parts(event))
        for kind, palette in PALETTES.items():
            for color_id, color in palette.items():
                shades = {"background": color, "foreground": FOREGROUND}
                yield "colors", {"color_id": color_id, "color_type": kind.upper(), **shades}
        yield from self._channel_rows()

    def _tables(self) -> dict[str, list[Row]]:
        tables: dict[str, list[Row]] = {table: [] for table in COLUMNS}
        shown = set()
        for table, row in self.derived_rows():
            shown.add(key := row_key(table, row))
            if seed := self.seed_rows.get(key):
                derived = seed.derived or {}
                row |= {name: value for name, value in seed.seeded.items() if row.get(name) == derived.get(name)}
            tables[table].append(row)
        for seed in self.seed_rows.values():
            parents = (f"{t}s/{seed.seeded[f'{t}_id']}" for t in ("event", "calendar") if seed.seeded.get(f"{t}_id"))
            if seed.derived is None and seed.key not in shown and seed.table in tables and shown.issuperset(parents):
                tables[seed.table].append(seed.seeded)
        return tables

    def _id_of(self, email: str) -> str:
        user = self.users.get(email)
        return user.id if user and user.id else email

    def _calendar_row(self, calendar: Calendar) -> Row:
        """The gym has one list entry for a calendar: its owner's."""
        entry = self.entry_of(calendar.owner, calendar) or ListEntry(user=calendar.owner, calendar_id=calendar.id)
        notifications = [{"type": kind, "method": "email"} for kind in entry.notifications]
        return {
            "calendar_id": calendar.id,
            "user_id": self._id_of(calendar.owner),
            **_texts(calendar, "summary", "description", "location", "time_zone"),
            "conference_properties": _json({"allowedConferenceSolutionTypes": calendar.conference_types}),
            "is_primary": calendar.primary,
            **_texts(entry, "summary_override", "color_id", "background_color", "foreground_color"),
            "hidden": entry.hidden,
            "selected": entry.selected,
            "default_reminders": _json(entry.default_reminders),
            "notification_settings": _json(notifications and {"notifications": notifications}),
            "deleted": entry.deleted,
            **_dates(max(calendar.updated, entry.updated)),
        }

    def _event_row(self, event: Event) -> Row:
        home = self.calendars.get(event.calendar_id)
        creator = event.creator or (home.owner if home else "")
        name = self.users[creator].name if creator in self.users else None
        organizer = event.extras.get("organizer") or {"email": creator, "displayName": name}
        original = event.original_start
        return {
            "event_id": event.id,
            "user_id": self._id_of(creator),
            "organizer_id": self._id_of(organizer["email"]),
            "organizer_email": organizer["email"],
            "organizer_display_name": organizer.get("displayName"),
            "organizer_self": organizer["email"] == creator,
            "recurring_event_id": event.id if event.recurrence else event.recurring_event_id,
            **_texts(event, "calendar_id", "summary", "description", "location", "color_id"),
            **_texts(event, "status", "visibility", "transparency"),
            "start_datetime": _wall_clock(event.start),
            "end_datetime": _wall_clock(event.end),
            "start_timezone": event.time_zone,
            "end_timezone": event.end_time_zone or event.time_zone,
            "recurrence": _json(event.recurrence),
            "eventType": event.event_type,
            "sequence": event.sequence,
            "iCalUID": event.uid,
            "guestsCanInviteOthers": event.guests_can_invite_others,
            "guestsCanModify": event.guests_can_modify,
            "guestsCanSeeOtherGuests": event.guests_can_see_other_guests,
            **{key: _json(event.extras.get(key)) for key in ("source", "focusTimeProperties", "outOfOfficeProperties")},
            "privateCopy": event.private_copy,
            "locked": False,
            "hangoutLink": video_link(event),
            "originalStartTime_date": original if original and is_date(original) else None,
            "originalStartTime_dateTime": _wall_clock(original) if original and not is_date(original) else None,
            "originalStartTime_timeZone": original and event.time_zone,
            **_dates(event.updated, event.created),
        }

    def _parts(self, event: Event) -> _Rows:
        for guest in event.attendees:
            who = {"attendees_id": f"{event.id}/{guest.email}", "user_id": self._id_of(guest.email)}
            answer = {"responseStatus": guest.response, "comment": guest.comment or None}
            kind = {"optional": guest.optional, "resource": guest.resource, "additionalGuests": guest.additional_guests}
            yield "attendees", {**who, "displayName": guest.name or None, **answer, **kind}
        for number, reminder in enumerate(event.reminders or ()):
            yield "reminders", {"id": f"{event.id}/{number}", **plain(reminder), "use_default": False}
        for number, url in enumerate(event.attachments):
            yield "attachments", {"attachment_id": f"{event.id}/{number}", "file_url": url}
        for scope, values in (("private", event.private_properties), ("shared", event.shared_properties)):
            if values:
                yield "extended_properties", {"id": f"{event.id}/{scope}", "scope": scope, "properties": _json(values)}
        if event.recurrence:
            yield "recurring_events", {"recurring_event_id": event.id, "original_recurrence": _json(event.recurrence)}
        if event.event_type == "birthday":
            yield "birthday_properties", {"id": event.id, "type": "birthday"}
        if call := event.extras.get("conferenceData"):
            yield "conference_data", {"id": event.id, "meeting_uri": video_link(event), **_conference_row(call)}
        if place := event.extras.get("workingLocationProperties"):
            office, seed = place.get("officeLocation"), self.seed_rows.get(f"working_location_properties/{event.id}")
            row = {"type": place.get("type"), "homeOffice": _json(place.get("homeOffice"))}
            row |= {"customLocationLabel": place.get("customLocation", {}).get("label")}
            yield (
                "working_location_properties",
                {"working_location_id": event.id, **row, "officeLocationId": event.id if office else None},
            )
            # An office of the seed's has a row already.
            if office and not (seed and "officeLocationId" in seed.seeded):
                yield "office_locations", {"id": event.id, **office}

    def _channel_rows(self) -> _Rows:
        for channel in self.channels.values():
            watched = {"resource_type": channel.resource, "calendar_id": channel.calendar_id or None}
            hook = {
                "webhook_address": channel.address,
                "webhook_token": channel.token or None,
                "webhook_type": "web_hook",
            }
            life = {"is_active": "true", "expires_at": _clock(channel.expires)}
            yield "watch_channels", {"id": channel.id, "user_id": self._id_of(channel.user), **watched, **hook, **life}


def _conference_row(call: Mapping[str, Json]) -> Row:
    solution, request = call.get("conferenceSolution", {}), call.get("createRequest", {})
    return {
        "solution_type": solution.get("key", {}).get("type"),
        "solution_name": solution.get("name"),
        "solution_icon_uri": solution.get("iconUri"),
        "request_id": request.get("requestId"),
        "create_solution_type": request.get("conferenceSolutionKey", {}).get("type"),
        "status_code": request.get("status", {}).get("statusCode"),
        "entry_points": _json(call.get("entryPoints")),
        "notes": call.get("notes"),
        "signature": call.get("signature"),
    }


def _texts(record: object, *names: str) -> Row:
    return {name: getattr(record, name) or None for name in names}


def _json(value: object) -> str | None:
    """Spaced as the gym spaces it, because verifiers match the text."""
    return json.dumps(plain(value)) if value else None


def _wall_clock(moment: str) -> str:
    """The clock as it was sent, without its offset."""
    return f"{moment[:10]} {moment[11:19] or '00:00:00'}.000000"


def _clock(at: float) -> str | None:
    return f"{datetime.fromtimestamp(at, UTC):%Y-%m-%d %H:%M:%S.%f}" if at else None


def _dates(updated: float, created: float = 0.0) -> Row:
    return {"created_at": _clock(created), "updated_at": _clock(updated)}
