"""The components of an iCalendar file, each with its line. A fault in one leaves the others readable."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from icalendar.parser import Contentline

from benchmark.formats.rows import MAX_ROWS
from benchmark.simulation import InputError, Json

ENTRIES = ("VEVENT", "VTODO", "VJOURNAL")
_EDGE = re.compile(r"(BEGIN|END)\s*:\s*([\w-]+)\s*", re.IGNORECASE)
_EMPTY_PARAMETERS = re.compile(r"^([\w-]+);+(?=[;:])")


class Property(NamedTuple):
    parameters: dict[str, Json]
    value: str


@dataclass
class Component:
    """`unreadable` has the number and the text of each line that is no property."""

    kind: str
    line: int
    properties: dict[str, list[Property]] = field(default_factory=dict)
    children: list["Component"] = field(default_factory=list)
    unreadable: list[tuple[int, str]] = field(default_factory=list)
    is_closed: bool = False

    def all(self, name: str) -> list[Property]:
        """The properties of this name that have a value."""
        return [given for given in self.properties.get(name, ()) if given.value]

    def first(self, name: str) -> Property | None:
        return next(iter(self.all(name)), None)

    def text(self, name: str) -> str:
        return given.value if (given := self.first(name)) else ""


def read_calendars(text: str) -> list[Component]:
    """Entries and zones are the children of a calendar. Those that the file has in none are given one."""
    if not re.search(r"^BEGIN: ?V(CALENDAR|EVENT)", text.replace("\r", "\n"), re.IGNORECASE | re.MULTILINE):
        raise InputError("it has no BEGIN:VCALENDAR line; choose an .ics file, and unpack it if it came in a zip file")
    calendars = [Component("VCALENDAR", 1)]
    opened, count = calendars[:], 0
    for number, line in _unfolded(text):
        if not (edge := _EDGE.fullmatch(line)):
            _add_property(opened[-1], number, line)
            continue
        component = Component(edge[2].upper(), number)
        if edge[1].upper() == "END":
            while component.kind in [inner.kind for inner in opened[1:]]:
                closed = opened.pop()
                closed.is_closed = closed.kind == component.kind
        elif component.kind == "VCALENDAR":
            calendars.append(component)
            opened = [component]
        else:
            is_top = component.kind in (*ENTRIES, "VTIMEZONE")
            if (count := count + is_top) > MAX_ROWS:
                raise InputError(f"the file may have at most {MAX_ROWS:,} events")
            # Nothing that is read lies deeper than an event's alarm or a zone's rule.
            del opened[1 if is_top else 2 :]
            opened[-1].children.append(component)
            opened.append(component)
    return calendars


def _add_property(component: Component, number: int, line: str) -> None:
    try:
        name, parameters, value = Contentline(_EMPTY_PARAMETERS.sub(r"\1", line)).parts()  # type: ignore[no-untyped-call]
    except ValueError:
        component.unreadable.append((number, line))
    else:
        component.properties.setdefault(name.upper(), []).append(Property(dict(parameters), value.strip()))


def _unfolded(text: str) -> Iterator[tuple[int, str]]:
    """A line that starts with a space or a tab continues the one before."""
    lines: list[tuple[int, list[str]]] = []
    for number, line in enumerate(re.split(r"\r\n|\r|\n", text), 1):
        if lines and line.startswith((" ", "\t")):
            lines[-1][1].append(line[1:])
        elif line:
            lines.append((number, [line]))
    return ((number, "".join(parts)) for number, parts in lines)
