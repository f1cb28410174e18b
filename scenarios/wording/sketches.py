"""A document's events and writes, read as far as they can be. A draft is worded and drawn while it is still invalid."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from typing import TypeVar

from benchmark.apps.user_interface import REPLY, SAY
from benchmark.grading.values import is_number
from benchmark.scenario import TASK
from benchmark.scenario.placeholders import sources_in
from benchmark.simulation import Json

Kind = TypeVar("Kind")


@dataclass
class Sketch:
    """An event or a reference write. `place` is its path in the document, such as `events.2`."""

    place: str
    given: dict[str, Json]
    id: str
    tool: str
    args: dict[str, Json]
    after: list[str]
    sources: list[str] = field(default_factory=list)
    number: int = 0

    @property
    def is_write(self) -> bool:
        return self.place.startswith("reference")

    @property
    def is_reply(self) -> bool:
        return self.tool == REPLY

    @property
    def actor(self) -> str:
        return "agent" if self.is_write else "user" if self.tool == SAY else "world"

    @property
    def delay(self) -> float:
        return seconds_in(self.given, "delay") or 0


def part(holder: Mapping[str, Json], key: str, kind: type[Kind]) -> Kind:
    """What a draft has under a key, or a blank if that is missing or of another type."""
    value = holder.get(key)
    return value if isinstance(value, kind) else kind()


def names_in(holder: Mapping[str, Json], key: str) -> list[str]:
    return [holder[key]] if isinstance(holder.get(key), str) else [str(name) for name in part(holder, key, list)]


def seconds_in(holder: Mapping[str, Json], key: str) -> float | None:
    return holder[key] if is_number(holder.get(key)) else None


def sketches_of(document: Mapping[str, Json]) -> list[Sketch]:
    """Numbered from 1, in the order in which the reference reaches them."""
    sketches = list(_as_written(document))
    by_id = {sketch.id: sketch for sketch in sketches}
    for sketch in sketches:
        sketch.sources = list(dict.fromkeys(sources_in(sketch.args, by_id)))
    before = {s.id: [name for name in s.after + s.sources if name in by_id] for s in by_id.values()}
    keys: dict[str, tuple[int, bool, float, int]] = {}
    try:
        for name in TopologicalSorter(before).static_order():
            sketch, parents = by_id[name], [keys[parent] for parent in before[name]]
            turn = max((keys[parent][0] + by_id[parent].is_reply for parent in before[name]), default=0)
            due = max((key[2] for key in parents), default=0) + sketch.delay
            depth = 1 + max((key[3] for key in parents), default=0)
            keys[name] = turn, sketch.is_reply, max(due, seconds_in(sketch.given, "at") or 0), depth
        sketches.sort(key=lambda sketch: keys[sketch.id])
    except CycleError:
        pass
    for number, sketch in enumerate(sketches, 1):
        sketch.number = number
    return sketches


def _as_written(document: Mapping[str, Json]) -> Iterator[Sketch]:
    if task := part(document, "task", str):
        yield Sketch(TASK, {}, TASK, SAY, {"content": task}, [])
    for section in ("events", "reference"):
        for position, given in enumerate(part(document, section, list)):
            is_said = "say" in given and "tool" not in given
            tool = SAY if is_said else part(given, "tool", str)
            args = {"content": given["say"]} if is_said else part(given, "args", dict)
            after = names_in(given, "after") or [TASK] * bool(task and section == "reference")
            yield Sketch(f"{section}.{position}", given, str(given.get("id", "")), tool, args, after)
