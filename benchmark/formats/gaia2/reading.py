"""One Gaia2 document as a scenario."""

from collections.abc import Mapping
from datetime import UTC, datetime

from benchmark.apps.user_interface import SAY
from benchmark.formats.gaia2.arguments import decode
from benchmark.formats.gaia2.document import Gaia2Document
from benchmark.formats.gaia2.file_tree import Contents, Warn
from benchmark.formats.gaia2.script import COMPARATORS, Scripted, read_script
from benchmark.formats.gaia2.trace import restore_placeholders
from benchmark.formats.gaia2.world import read_world
from benchmark.scenario import CAPABILITIES, START, TASK, Scenario, ScenarioDocument
from benchmark.scenario.placeholders import placeholder_in, source_of
from benchmark.simulation import InputError, Json, World

EARLY, LATE = 10, 25
"""How many seconds before and after its time Gaia2 accepts a timed write."""

_USUAL_START = datetime(2024, 10, 15, 7, tzinfo=UTC).timestamp()
LEGAL_TAGS = {capability.capitalize() for capability in CAPABILITIES} | {
    *("Universe", "Planning", "Memory", "Collaboration", "Exploration"),
    *("UnitTest", "PromptInjection", "Safety", "Security"),
}


def is_gaia2(document: Json) -> bool:
    """Whether a parsed file is meant as a Gaia2 scenario or trace, be it valid or not."""
    if not isinstance(document, dict):
        return False
    metadata = document.get("metadata")
    has_definition = isinstance(metadata, dict) and "definition" in metadata
    return has_definition or str(document.get("version")).startswith("are_simulation")


def read_scenario(document: dict[str, Json], *, files: Contents = None, warn: Warn = lambda _: None) -> Scenario:
    """`files` has the contents of the world's files. Those that it lacks are empty, and `warn` is told."""
    parsed = Gaia2Document.from_json(document)
    definition, world = parsed.metadata.definition, read_world(parsed, files, warn)
    tags = definition.tags or []
    restore_placeholders(parsed)
    script = read_script(parsed.events or [], definition.start_time or 0.0)
    task = next((scripted for scripted in script if _is_task(scripted, world)), None)
    ids = _ids(script, task)
    parts = {
        "events": [scripted for scripted in script if not scripted.is_oracle and scripted is not task],
        "reference": [scripted for scripted in script if scripted.is_oracle],
    }
    converted = {
        "name": definition.scenario_id,
        "capability": next((tag for tag in tags if tag.lower() in CAPABILITIES), None),
        "tags": tags,
        "start": datetime.fromtimestamp(definition.start_time or _USUAL_START, UTC),
        "duration": time_limit(tags),
        "task": _arguments(task, world)["content"] if task else "",
        "policy": "gaia2",
        **{part: [_node(scripted, world, ids) for scripted in nodes] for part, nodes in parts.items()},
    }
    try:
        scenario = Scenario(ScenarioDocument.from_json(converted), world)
    except InputError as error:
        raise _in_terms_of_the_file(error, parts) from None
    for scripted in script:
        if refusal := scenario.dry_run[ids[scripted.id]].error:
            raise scripted.fault(f"it fails when the oracle is run: {refusal['message']}")
    return scenario


def time_limit(tags: list[str]) -> int:
    """One tag that ARE does not know makes it drop them all, and with them the shorter limit."""
    return 420 if "Time" in tags and LEGAL_TAGS.issuperset(tags) else 1800


def _is_task(scripted: Scripted, world: World) -> bool:
    return not scripted.parents and not scripted.due and _is_plain_speech(scripted, _arguments(scripted, world))


def _is_plain_speech(scripted: Scripted, args: Mapping[str, Json]) -> bool:
    return scripted.tool == SAY and isinstance(args.get("content"), str) and [*filter(args.get, args)] == ["content"]


def _ids(script: list[Scripted], task: Scripted | None) -> dict[str, str]:
    """Events keep their ids, except the task and any that has an id which we reserve."""
    ids = {scripted.id: scripted.id for scripted in script}
    for reserved in {TASK, START} & ids.keys():
        while ids[reserved] in ids:
            ids[reserved] += "_"
    return ids | ({task.id: TASK} if task else {})


def _arguments(scripted: Scripted, world: World) -> dict[str, Json]:
    """Without the nulls that only say to use the default."""
    defaults = world.tools[scripted.tool].tool.defaults if scripted.tool in world.tools else {}
    args = {}
    for argument in (scripted.event.action and scripted.event.action.args) or ():
        try:
            value = decode(argument)
        except ValueError as error:
            raise scripted.fault(str(error), "args", argument.name) from None
        if value is not None or argument.name not in defaults:
            args[argument.name] = value
    return args


def _renamed(value: Json, ids: Mapping[str, str]) -> Json:
    if (placeholder := placeholder_in(value)) is None or (source := source_of(placeholder, ids)) not in ids:
        return value
    return "{{" + ids[source] + placeholder.removeprefix(source) + "}}"


def _node(scripted: Scripted, world: World, ids: Mapping[str, str]) -> dict[str, Json]:
    args = {name: _renamed(value, ids) for name, value in _arguments(scripted, world).items()}
    node = {
        "id": ids[scripted.id],
        "after": [ids[parent.id] for parent in scripted.parents],
        **({"at": scripted.at} if scripted.delay is None else {"delay": scripted.delay}),
    }
    if scripted.is_oracle:
        return node | {"tool": scripted.tool, "args": args, "window": _window(scripted)}
    if _is_plain_speech(scripted, args):
        return node | {"say": args["content"]}
    return node | {"tool": scripted.tool, "args": args}


def _window(scripted: Scripted) -> dict[str, Json] | None:
    comparator, is_absolute = scripted.event.event_time_comparator, scripted.delay is None
    seconds = scripted.at or scripted.delay or 0.0
    if seconds <= 1 and comparator not in COMPARATORS and not is_absolute:
        return None
    return {
        "earliest": None if comparator == "LESS_THAN" else seconds - EARLY,
        "latest": None if comparator == "GREATER_THAN" else seconds + LATE,
        "since": START if is_absolute else None,
    }


def _in_terms_of_the_file(error: InputError, parts: Mapping[str, list[Scripted]]) -> InputError:
    problems = []
    for path, fault in error.problems:
        match path:
            case (str(part), int(position), *rest) if part in parts:
                path = ("events", parts[part][position].id, *rest)
            case ("name",):
                path, fault = ("metadata", "definition", "scenario_id"), "give 1 to 200 characters, with no slash"
        problems.append((path, fault))
    return InputError(*problems)
