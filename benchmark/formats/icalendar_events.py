"""Events from iCalendar, as Google Calendar and Outlook export them.

They are read as records of the calendar API, which can say all that the file does.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from icalendar import vDuration
from icalendar.parser import Contentline
from icalendar.timezone.windows_to_olson import WINDOWS_TO_OLSON

from benchmark.apps.calendar_api import CalendarApi
from benchmark.apps.calendar_api.event_copies import occurrence_id
from benchmark.apps.calendar_api.records import Event
from benchmark.apps.calendar_api.times import read_zone
from benchmark.formats.rows import MAX_ROWS, Encoding, Row, record_of, text_of
from benchmark.simulation import InputError, Json, ToolError
from benchmark.simulation.plain import digest

_RESPONSES = {"ACCEPTED": "accepted", "DECLINED": "declined", "TENTATIVE": "tentative"}
_CHOICES = {
    "status": ("STATUS", ("tentative", "cancelled")),
    "visibility": ("CLASS", ("private", "confidential")),
    "transparency": ("TRANSP", ("transparent",)),
}


class _Property(NamedTuple):
    parameters: dict[str, Json]
    value: str


@dataclass
class _Component:
    line: int
    properties: defaultdict[str, list[_Property]] = field(default_factory=lambda: defaultdict(list))
    fault: str = "it has no END line; the file may be cut off"

    def text(self, name: str) -> str:
        return self.properties[name][0].value.strip() if self.properties[name] else ""


class _Zones:
    """Finds the IANA zone for a TZID, which may be Windows's name or one that only the file defines."""

    def __init__(self, chosen: str, definitions: list[_Component]) -> None:
        self.chosen = ZoneInfo(chosen)
        self._offsets = {
            zone.text("TZID"): {offset.value.strip() for offset in zone.properties["TZOFFSETTO"]}
            for zone in definitions
        }

    def find(self, name: str, year: int) -> ZoneInfo:
        with suppress(ToolError):
            return ZoneInfo(read_zone("TZID", WINDOWS_TO_OLSON.get(name, name)))
        offsets = self._offsets.get(name, set())
        if offsets == {f"{datetime(year, month, 1, tzinfo=self.chosen):%z}" for month in (1, 7)}:
            return self.chosen
        advice = f"; choose a time zone that is at {' and '.join(sorted(offsets))}" if offsets else ""
        raise InputError(f"the time zone {name!r} is not known{advice}")

    def moment(self, given: _Property, text: str | None = None) -> date:
        text = (given.value if text is None else text).strip().upper()
        try:
            if re.fullmatch(r"\d{8}", text):
                return date.fromisoformat(text)
            if not re.fullmatch(r"\d{8}T\d{6}Z?", text):
                raise ValueError
            moment = datetime.fromisoformat(text)
        except ValueError:
            raise InputError(f"{text[:40]!r} is no date like 20270301 or time like 20270301T150000") from None
        if moment.tzinfo:
            return moment.replace(tzinfo=ZoneInfo("UTC"))
        named = given.parameters.get("TZID")
        return moment.replace(tzinfo=self.find(str(named), moment.year) if named else self.chosen)


def read_events(content: bytes, calendar_id: str, time_zone: str, encoding: Encoding = "utf-8-sig") -> list[Row[Event]]:
    """`time_zone` is for times that name none."""
    components = _components(text_of(content, encoding))
    zones = _Zones(time_zone, components["VTIMEZONE"])
    rows: list[Row[Event]] = []
    lines_by_id: dict[str, int] = {}
    for component in components["VEVENT"]:
        try:
            event = _event(component, calendar_id, zones)
            if (first := lines_by_id.setdefault(event.id, component.line)) != component.line:
                raise InputError(f"the event at line {first} has the same UID")
            rows.append(Row(component.line, event))
        except InputError as error:
            rows.append(Row(component.line, fault=f"{component.text('SUMMARY')[:80] or 'An event'}: {error.reason}"))
    return rows


def _components(text: str) -> dict[str, list[_Component]]:
    if not re.search(r"^BEGIN:V(CALENDAR|EVENT)", text.replace("\r", "\n"), re.IGNORECASE | re.MULTILINE):
        raise InputError("it has no BEGIN:VCALENDAR line; choose an .ics file, and unpack it if it came in a zip file")
    found: dict[str, list[_Component]] = {"VEVENT": [], "VTIMEZONE": []}
    component, in_alarm, fault = None, False, ""
    for number, line in _unfolded(text):
        edge, _, kind = line.strip().upper().partition(":")
        if edge == "BEGIN" and kind in found:
            component, in_alarm, fault = _Component(number), False, ""
            found[kind].append(component)
            if len(found[kind]) > MAX_ROWS:
                raise InputError(f"the file may have at most {MAX_ROWS:,} events")
        elif edge in ("BEGIN", "END") and kind == "VALARM":
            in_alarm = edge == "BEGIN"
        elif component and edge == "END" and kind in found:
            component.fault, component = fault, None
        elif component and not in_alarm:
            try:
                name, parameters, value = Contentline(line).parts()  # type: ignore[no-untyped-call]
                component.properties[name.upper()].append(_Property(dict(parameters), value))
            except ValueError:
                fault = fault or f"line {number} is not of the form NAME:value"
    return found


def _unfolded(text: str) -> Iterator[tuple[int, str]]:
    """A line that starts with a space or a tab continues the one before."""
    lines: list[tuple[int, list[str]]] = []
    for number, line in enumerate(re.split(r"\r\n|\r|\n", text), 1):
        if lines and line.startswith((" ", "\t")):
            lines[-1][1].append(line[1:])
        elif line:
            lines.append((number, [line]))
    return ((number, "".join(parts)) for number, parts in lines)


def _event(component: _Component, calendar_id: str, zones: _Zones) -> Event:
    if component.fault:
        raise InputError(component.fault)
    uid = component.text("UID")
    try:
        fields = _times(component, zones)
        series_id = digest([calendar_id, uid or [component.text("SUMMARY"), fields["start"]]])[:32]
        fields |= {"id": series_id, "calendar_id": calendar_id, "ical_uid": uid, "attendees": _attendees(component)}
        fields |= {name: component.text(name.upper()) for name in ("summary", "description", "location")}
        for name, (source, choices) in _CHOICES.items():
            if (choice := component.text(source).lower()) in choices:
                fields[name] = choice
        for replaced in component.properties["RECURRENCE-ID"][:1]:
            original = _original_start(zones.moment(replaced), fields)
            fields |= {"id": occurrence_id(series_id, original), "recurring_event_id": series_id}
            fields |= {"original_start": original, "recurrence": []}
        return record_of(CalendarApi.events, fields)
    except InputError:
        raise
    except (OverflowError, ValueError):
        raise InputError("one of its times or its DURATION is malformed or out of range") from None


def _times(component: _Component, zones: _Zones) -> dict[str, Json]:
    properties = component.properties
    if not properties["DTSTART"]:
        raise InputError("it has no DTSTART")
    start = zones.moment(properties["DTSTART"][0])
    if properties["DTEND"]:
        end = zones.moment(properties["DTEND"][0])
    elif properties["DURATION"]:
        end = start + vDuration.from_ical(component.text("DURATION").upper())  # type: ignore[no-untyped-call]
    else:
        end = start
    if not isinstance(start, datetime) and end == start:
        end += timedelta(days=1)
    recurrence = [f"{name}:{rule.value.strip()}" for name in ("RRULE", "EXRULE") for rule in properties[name]]
    recurrence += [
        f"{name}:{_compact(zones.moment(listed, text), start)}"
        for name in ("RDATE", "EXDATE")
        for listed in properties[name]
        for text in listed.value.split(",")
    ]
    zone = str(start.tzinfo) if isinstance(start, datetime) else None
    return {"start": start.isoformat(), "end": end.isoformat(), "time_zone": zone, "recurrence": recurrence}


def _compact(moment: date, start: date) -> str:
    is_timed = isinstance(moment, datetime) and isinstance(start, datetime)
    return f"{moment.astimezone(UTC):%Y%m%dT%H%M%SZ}" if is_timed else f"{moment:%Y%m%d}"  # type: ignore[attr-defined]


def _original_start(replaced: date, fields: dict[str, Json]) -> str:
    """Outlook names an occurrence of an all-day series by its midnight."""
    is_midnight = isinstance(replaced, datetime) and not (replaced.hour or replaced.minute)
    return f"{replaced:%Y-%m-%d}" if is_midnight and fields["time_zone"] is None else replaced.isoformat()


def _attendees(component: _Component) -> list[dict[str, Json]]:
    by_address = {}
    for parameters, value in component.properties["ATTENDEE"]:
        address = value.strip().lower().removeprefix("mailto:")
        name = str(parameters.get("CN", ""))
        if "@" in address:
            by_address[address] = {
                "email": address,
                "name": "" if name.lower() == address else name,
                "response": _RESPONSES.get(str(parameters.get("PARTSTAT")).upper(), "needsAction"),
                "optional": str(parameters.get("ROLE")).upper() == "OPT-PARTICIPANT",
            }
    return list(by_address.values())
