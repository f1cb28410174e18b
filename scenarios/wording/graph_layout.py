"""Lays out a scenario's graph for `graph.html`: a row for each step, with rails for long edges."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from textwrap import wrap

from scenarios.wording.sentences import Sentences, span
from scenarios.wording.sketches import Sketch, seconds_in

WIDTH = 360
_MARKS_LEFT, _TEXT_LEFT = 60, 82
_RAILS = (38, 28, 18, 8)
_BEND = 6
_CHARACTERS = 44
_LINE, _GAP, _RADIUS = 15, 14, 10
_TONES = {
    "matched": "good",
    "early": "warn",
    "late": "warn",
    "undecided": "odd",
    "skipped": "faint",
    "not_reached": "faint",
}


@dataclass(frozen=True)
class Mark:
    """`lines` pairs each line of text with its height on the page."""

    sketch: Sketch
    x: int
    y: int
    sentence: str
    lines: list[tuple[int, str]]
    note: str
    note_y: int
    status: str
    tone: str
    link: str


@dataclass(frozen=True)
class Edge:
    path: str
    is_placeholder: bool


@dataclass(frozen=True)
class Drawing:
    marks: list[Mark]
    edges: list[Edge]
    turn_ends: list[int]
    height: int
    width: int = WIDTH
    text_left: int = _TEXT_LEFT


def draw(
    sentences: Sentences, statuses: Mapping[str, str] | None = None, links: Mapping[str, str] | None = None
) -> Drawing:
    """Both mappings are by id. A status is a `WriteResult`'s, or any other word, which is then shown as a fault."""
    marks, turn_ends, top = [], [], _GAP // 2
    for sketch in sentences.ordered:
        action = sentences.action(sketch).removeprefix("the ")
        lines = wrap(action[:1].upper() + action[1:], _CHARACTERS, max_lines=2, placeholder="…")
        heights = [top + _LINE * row for row in range(1, len(lines) + 2)]
        status, note = (statuses or {}).get(sketch.id, ""), _timing(sentences, sketch)
        marks.append(
            Mark(
                sketch,
                _MARKS_LEFT,
                top + _RADIUS + 1,
                sentences.sentence(sketch),
                list(zip(heights, lines, strict=False)),
                note,
                heights[-1],
                status.replace("_", " "),
                status and _TONES.get(status, "bad"),
                (links or {}).get(sketch.id, ""),
            )
        )
        top += _LINE * max(len(lines) + bool(note or status), 2) + _GAP
        if sketch.is_reply and sketch is not sentences.ordered[-1]:
            turn_ends.append(top - _GAP // 2)
    return Drawing(marks, list(_edges(marks)), turn_ends, top)


def _timing(sentences: Sentences, sketch: Sketch) -> str:
    if sketch.is_write:
        return ", ".join(filter(None, [sentences.window(sketch), "optional" if sketch.given.get("optional") else ""]))
    if (at := seconds_in(sketch.given, "at")) is not None:
        return f"{span(at)} after the start"
    return f"{span(sketch.delay)} {'later' if sketch.after else 'after the start'}" if sketch.delay else ""


def _edges(marks: list[Mark]) -> Iterator[Edge]:
    """The edges from one step that pass other rows share a rail, which is free again below the last of them."""
    children: dict[str, list[Mark]] = {}
    ancestors: dict[str, set[str]] = {}
    for mark in marks:
        after = mark.sketch.after
        before = ancestors[mark.sketch.id] = set(after).union(*(ancestors.get(name, ()) for name in after))
        for name in {*after, *(source for source in mark.sketch.sources if source not in before)}:
            children.setdefault(name, []).append(mark)
    taken_until = dict.fromkeys(_RAILS, 0)
    for parent in marks:
        rail = min(_RAILS, key=lambda x: max(taken_until[x], parent.y - 1))
        for child in children.get(parent.sketch.id, ()):
            path = f"M{parent.x} {parent.y}V{child.y}"
            if child.sketch.number != parent.sketch.number + 1:
                taken_until[rail] = max(taken_until[rail], child.y)
                down = f"q-{_BEND} 0 -{_BEND} {_BEND}V{child.y - _BEND - 3}q0 {_BEND} {_BEND} {_BEND}"
                path = f"M{parent.x} {parent.y + 3}H{rail + _BEND}{down}H{child.x}"
            yield Edge(path, parent.sketch.id not in child.sketch.after)
