"""One value of a form, as a tree that holds whatever was typed, valid or not."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from zoneinfo import ZoneInfo

import orjson

from benchmark.scenario.placeholders import MISSING
from benchmark.simulation import Json
from benchmark.simulation.errors import Location, dotted
from scenarios.schema_forms.kinds import BLANKS, CONTAINERS, Schema, kind_of
from scenarios.schema_forms.pickers import Pickers
from scenarios.schema_forms.scalars import from_text, to_text

AS_DECLARED = ("value", "empty", "null")
"""The shapes that show the schema's own input. They differ in what a blank means."""
OTHER_SHAPES = ("omitted", "folded", "placeholder", "text", "number", "boolean", "list", "map")


@dataclass(eq=False)
class Field:
    """name:  of its input.
    shape: one of AS_DECLARED, or the kind of input that stands in for the schema's own.
    was:   what the input started from, where its text alone would not give that back. For an object, the key order.
    key:   its name in the object or map that holds it. In a map the key is typed, so it is a field too.
    """

    name: str
    schema: Schema
    pickers: Pickers
    label: str = ""
    required: bool = False
    shape: str = "value"
    text: str = ""
    unit: str = ""
    search: str = ""
    ticked: list[str] = field(default_factory=list)
    was: Json = MISSING
    key: "str | Field" = ""
    children: list["Field"] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)

    @property
    def kind(self) -> str:
        if self.shape not in AS_DECLARED:
            return self.shape
        declared = kind_of(self.schema)
        if declared == "object" and self.shape == "null":
            return "omitted"
        return "text" if declared == "any" else declared

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.pickers.time_zone)

    @property
    def was_json(self) -> str:
        return "" if self.was is MISSING else orjson.dumps(self.was).decode()

    @property
    def value(self) -> Json:
        """MISSING if it is left out."""
        filled = self._filled()
        if filled is not MISSING:
            return filled
        if self.shape == "null":
            return None
        is_wanted = self.shape in ("empty", "text", "list", "map") or self.kind == "object"
        return self.blank if is_wanted or (self.required and self.kind in BLANKS) else MISSING

    @property
    def blank(self) -> Json:
        return BLANKS[self.kind].copy() if self.kind in BLANKS else ""

    def members(self) -> Iterator[tuple[str | int, "Field", Json]]:
        """Each child that is not left out, with its key or position and its value."""
        position = 0
        for child in self.children:
            key, value = child.key.value if isinstance(child.key, Field) else child.key, child.value
            if isinstance(child.key, Field) and key is not MISSING:
                yield str(key), child, child.blank if value is MISSING else value
            elif value is not MISSING and not (key is MISSING and value == {}):
                yield position if self.kind == "list" else "" if key is MISSING else key, child, value
                position += 1

    def walk(self) -> Iterator["Field"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def add_error(self, path: Location, fault: str) -> None:
        """Put it on the deepest field that the path reaches. A union's tag in the path is passed over."""
        children = {child.key: child for child in self.children if isinstance(child.key, str)}
        children |= {str(key): child for key, child, _ in self.members()}
        for skipped, part in enumerate(path[:2]):
            if child := children.get(str(part)):
                child.add_error(path[skipped + 1 :], fault)
                return
        is_inside = path and self.kind in (*CONTAINERS, "folded", "omitted")
        message = f"{dotted(path)}: {fault}" if is_inside else fault[:1].upper() + fault[1:]
        if message not in self.errors:
            self.errors.append(message)

    def _filled(self) -> Json:
        match self.kind:
            case "omitted":
                return MISSING
            case "folded":
                return self.was
            case "list":
                return [value for _, _, value in self.members()] or MISSING
            case "object" | "map":
                members = {key: value for key, _, value in self.members()}
                order = self.was if isinstance(self.was, list) else []
                return {key: members[key] for key in [*map(str, order), *members] if key in members} or MISSING
            case "checkboxes":
                is_untouched = isinstance(self.was, list) and set(map(str, self.was)) == set(self.ticked)
                return (self.was if is_untouched else self.ticked) or MISSING
        typed = self._read(self.text, self.unit)
        shown = to_text(self.kind, self.was, self.zone)
        return self.was if shown is not None and self._read(*shown) == typed else typed

    def _read(self, text: str, unit: str) -> Json:
        is_numeric = self.kind == "choice" and self.schema.get("type") in ("integer", "number")
        return from_text("number" if is_numeric else self.kind, text, unit, self.zone)
