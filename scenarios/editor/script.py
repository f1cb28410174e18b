"""Changes to a draft's events, reference and checks that reach beyond one of them."""

from benchmark.proof.naming import unused_id
from benchmark.scenario import START, TASK, ScenarioDocument
from benchmark.scenario.placeholders import placeholder_in, source_of
from benchmark.simulation import Json
from scenarios.wording.sketches import Sketch, names_in, part, sketches_of

PARTS = ("events", "reference", "checks")

Document = dict[str, Json]


def locate(document: Document, place: str) -> tuple[str, int] | None:
    """The list and the position that a place such as `events.2` names, if it is there."""
    section, _, position = place.partition(".")
    is_there = section in PARTS and position in map(str, range(len(part(document, section, list))))
    return (section, int(position)) if is_there else None


def add(document: Document, kind: str) -> str:
    """Append a blank `message`, `event`, `write`, or else a check of that kind. Returns its place."""
    sketches = sketches_of(document)
    taken = {sketch.id for sketch in sketches}
    last = [sketch.id for sketch in sketches[-1:] if sketch.id != TASK]
    blanks: dict[str, tuple[str, Document]] = {
        "message": ("events", {"id": unused_id("message", taken), "say": "", "after": last}),
        "event": ("events", {"id": unused_id("event", taken)}),
        "write": ("reference", {"id": unused_id("write", taken), "after": last}),
    }
    section, blank = blanks.get(kind, ("checks", {"kind": kind}))
    if kind == "write" and sketches and (reply := sketches[-1]).is_reply:
        # Nothing can follow the last reply, so the write goes in before it.
        blank["after"] = names_in(reply.given, "after")
        reply.given["after"] = [*blank["after"], blank["id"]]
    document[section] = [*part(document, section, list), blank]
    return f"{section}.{len(document[section]) - 1}"


def dependents(sketches: list[Sketch], name: str) -> list[Sketch]:
    return [s for s in sketches if name in (*s.after, *s.sources, part(s.given, "window", dict).get("since"))]


def may_precede(sketches: list[Sketch], sketch: Sketch) -> list[Sketch]:
    """Those that do not come after it."""
    followers: dict[str, list[str]] = {}
    for other in sketches:
        for name in other.after + other.sources:
            followers.setdefault(name, []).append(other.id)
    later, waiting = set(), [sketch.id]
    while waiting:
        if (name := waiting.pop()) not in later:
            later.add(name)
            waiting += followers.get(name, ())
    return [other for other in sketches if other.id not in later]


def delete(document: Document, section: str, position: int) -> None:
    """What followed it now follows what it followed. A placeholder that named it is left, and shown as a problem."""
    gone = document[section].pop(position)
    name = str(gone.get("id", ""))
    for step in _steps(document) if section != "checks" else ():
        if name in (after := names_in(step, "after")):
            step["after"] = list(
                dict.fromkeys([*(other for other in after if other != name), *names_in(gone, "after")])
            )
        if part(step, "window", dict).get("since") == name:
            step["window"].pop("since", None)
        if name in (evidence := names_in(step, "evidence")):
            step["evidence"] = [entry for entry in evidence if entry != name]


def can_be_called(document: Document, name: Json) -> bool:
    return isinstance(name, str) and name not in (START, "") and all(name != s.id for s in sketches_of(document))


def rename(document: Document, old: str, new: str) -> None:
    """In whatever names it. The step's own id is left to the caller."""

    def renamed(value: Json) -> Json:
        if isinstance(value, dict):
            return {key: renamed(item) for key, item in value.items()}
        if isinstance(value, list):
            return [renamed(item) for item in value]
        inside = placeholder_in(value)
        return value if inside is None or source_of(inside, [old]) != old else "{{" + new + inside[len(old) :] + "}}"

    for step in _steps(document):
        for key in ("after", "evidence"):
            if old in (names := names_in(step, key)):
                step[key] = [new if name == old else name for name in names]
        if part(step, "window", dict).get("since") == old:
            step["window"]["since"] = new
        if "args" in step:
            step["args"] = renamed(step["args"])


def with_proposal(document: Document, proposal: ScenarioDocument) -> Document:
    proposed = proposal.to_json()
    return document | {key: proposed[key] for key in (*PARTS, "duration") if key in proposed}


def _steps(document: Document) -> list[Document]:
    return [*part(document, "events", list), *part(document, "reference", list)]
