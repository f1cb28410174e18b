"""Lays out a scenario's graph for `editor/partials/graph.html`: a row for each step, and a lane for each actor."""

from collections.abc import Mapping
from dataclasses import dataclass
from textwrap import wrap

from scenarios.editor.sentences import Sentences, span
from scenarios.editor.sketches import Sketch, seconds_in

WIDTH = 360
_LANES = {"user": 26, "world": 50, "agent": 74}
_TEXT_LEFT = 96
_CHARACTERS = 42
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
                _LANES[sketch.actor],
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
    by_id = {mark.sketch.id: mark for mark in marks}
    edges = [
        Edge(_path(by_id[name], mark), name not in mark.sketch.after)
        for mark in marks
        for name in dict.fromkeys(mark.sketch.after + mark.sketch.sources)
        if name in by_id
    ]
    return Drawing(marks, edges, turn_ends, top)


def _timing(sentences: Sentences, sketch: Sketch) -> str:
    if sketch.is_write:
        return ", ".join(filter(None, [sentences.window(sketch), "optional" if sketch.given.get("optional") else ""]))
    if (at := seconds_in(sketch.given, "at")) is not None:
        return f"{span(at)} after the start"
    return f"{span(sketch.delay)} {'later' if sketch.after else 'after the start'}" if sketch.delay else ""


def _path(parent: Mark, child: Mark) -> str:
    """An edge that passes other rows swings left, so as not to run through their marks."""
    rows = abs(child.sketch.number - parent.sketch.number)
    if rows == 1:
        middle = (parent.y + child.y) // 2
        return f"M{parent.x} {parent.y}C{parent.x} {middle} {child.x} {middle} {child.x} {child.y}"
    left = max(min(parent.x, child.x) - 20 - 4 * rows, -4)
    return f"M{parent.x} {parent.y}C{left} {parent.y + 12} {left} {child.y - 12} {child.x} {child.y}"
