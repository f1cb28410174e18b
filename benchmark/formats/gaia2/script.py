"""A Gaia2 document's events as a graph, refused wherever ARE refuses it."""

import re
from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass, field

from benchmark.apps.user_interface import REPLY, SAY
from benchmark.formats.gaia2.document import ScriptedEvent, tool_of
from benchmark.scenario.document import MAX_LINKS
from benchmark.simulation import InputError

COMPARATORS = ("EQUAL", "LESS_THAN", "GREATER_THAN")

_POLL_NUMBER = re.compile(r"-CHECK_\d+$")


@dataclass(eq=False)
class Scripted:
    """`delay` counts from the last parent, and is None if `at`, which counts from the start, is given."""

    event: ScriptedEvent
    delay: float | None
    at: float | None
    parents: list["Scripted"] = field(default_factory=list)
    turn: int = 0
    due: float = 0.0

    @property
    def id(self) -> str:
        return self.event.event_id

    @property
    def tool(self) -> str:
        return tool_of(self.event.action)

    @property
    def is_oracle(self) -> bool:
        return self.event.event_type == "AGENT"

    @property
    def is_trigger(self) -> bool:
        return self.event.event_type == "CONDITION"

    def fault(self, fault: str, *path: str) -> InputError:
        return InputError((("events", self.id, *path), fault))


def read_script(events: list[ScriptedEvent], start: float) -> list[Scripted]:
    """The events in the order of ARE's own run of them: by time, then by id."""
    if not any(event.event_type == "AGENT" for event in events):
        fault = "there are no oracle events, so nothing says what a correct agent does; use a file that has its oracle"
        raise InputError((("events",), fault))
    if sum(len(event.dependencies) for event in events) > MAX_LINKS:
        raise InputError((("events",), f"they may have at most {MAX_LINKS:,} dependencies in all"))
    script = _ordered(_without_triggers(events), start)
    turns: dict[int, list[Scripted]] = defaultdict(list)
    for scripted in script:
        _check_parents(scripted)
        if scripted.parents:
            _check_reply_is_last(scripted, turns[scripted.parents[0].turn])
        turns[scripted.turn].append(scripted)
    _check_one_conversation(script)
    return sorted(script, key=lambda scripted: (scripted.due, scripted.id))


def _timed(event: ScriptedEvent, start: float) -> Scripted:
    delay, time = event.event_relative_time, event.event_time
    if delay is None and time is not None:
        scripted = Scripted(event, None, max(time - start, 0.0))
    else:
        scripted, time = Scripted(event, delay or 0.0, None), delay or 0.0
    if time < 0:
        raise scripted.fault("its time is negative")
    return scripted


def _ordered(events: list[ScriptedEvent], start: float) -> list[Scripted]:
    """Parents first, and otherwise as ARE takes them up, because what it refuses depends on that order."""
    by_id: dict[str, Scripted] = {}
    for event in events:
        if event.event_id in by_id:
            raise by_id[event.event_id].fault("two events have this id")
        by_id[event.event_id] = _timed(event, start)
    children = defaultdict(list)
    for scripted in by_id.values():
        for parent in dict.fromkeys(scripted.event.dependencies):
            if parent not in by_id:
                raise scripted.fault(f"no event has the id {parent!r}", "dependencies")
            scripted.parents.append(by_id[parent])
            children[parent].append(scripted)
    waiting = {scripted: len(scripted.parents) for scripted in by_id.values()}
    ready, ordered = deque(scripted for scripted, count in waiting.items() if not count), []
    while ready:
        ordered.append(scripted := ready.popleft())
        _place(scripted)
        for child in children[scripted.id]:
            waiting[child] -= 1
            if not waiting[child]:
                ready.append(child)
    if stuck := [scripted for scripted, count in waiting.items() if count]:
        raise stuck[0].fault("it waits on a cycle of events", "dependencies")
    return ordered


def _place(scripted: Scripted) -> None:
    parents_done = max((parent.due for parent in scripted.parents), default=0.0)
    scripted.due = max(parents_done + (scripted.delay or 0.0), scripted.at or 0.0)
    scripted.turn = scripted.is_trigger + max((p.turn + (p.tool == REPLY) for p in scripted.parents), default=0)


def _without_triggers(events: list[ScriptedEvent]) -> list[ScriptedEvent]:
    """In a trace, what followed a reply follows the next turn's trigger. Hang it from the reply again."""
    if not any(event.event_type == "CONDITION" for event in events):
        return events
    # ARE renames a trigger each time that it polls it, so a trace has several ids for one.
    triggers = {_POLL_NUMBER.sub("", e.event_id): e.event_id for e in events if e.event_type == "CONDITION"}
    events = [_following(event, lambda parent: triggers.get(_POLL_NUMBER.sub("", parent), parent)) for event in events]
    script = _ordered(events, 0.0)
    replies = {scripted.turn: scripted.id for scripted in script if scripted.is_oracle and scripted.tool == REPLY}
    stands_for = {}
    for trigger in (scripted for scripted in script if scripted.is_trigger):
        if trigger.turn - 1 not in replies:
            raise trigger.fault("only the conditions that start a turn after an oracle reply can be imported")
        stands_for[trigger.id] = replies[trigger.turn - 1]
    kept = (event for event in events if event.event_id not in stands_for)
    return [_following(event, lambda parent: stands_for.get(parent, parent)) for event in kept]


def _following(event: ScriptedEvent, in_place_of: Callable[[str], str]) -> ScriptedEvent:
    return event.model_copy(update={"dependencies": list(map(in_place_of, event.dependencies))})


def _check_parents(scripted: Scripted) -> None:
    parents, is_world = scripted.parents, scripted.event.event_type == "ENV"
    if scripted.event.action is None:
        raise scripted.fault("it has no action")
    if scripted.event.event_time_comparator in COMPARATORS and not scripted.is_oracle:
        raise scripted.fault("only an oracle event can have one", "event_time_comparator")
    if scripted.is_oracle and not parents:
        raise scripted.fault("an oracle event must follow another event", "dependencies")
    if is_world and len(parents) != 1:
        raise scripted.fault("an ENV event must follow exactly one event", "dependencies")
    if len({parent.turn for parent in parents}) > 1:
        raise scripted.fault("it follows events of different turns", "dependencies")
    for parent in parents:
        if parent.tool == REPLY and not is_world and scripted.tool != SAY:
            raise scripted.fault("only an ENV event or a user's message can follow a reply", "dependencies")
        if parent.is_oracle and parent.tool != REPLY and not scripted.is_oracle:
            fault = f"it follows the agent's write {parent.id!r}, and in Gaia2 the world reacts only to a reply"
            raise scripted.fault(fault, "dependencies")


def _check_reply_is_last(scripted: Scripted, turn_so_far: list[Scripted]) -> None:
    if all(earlier.delay in (0, 1) for earlier in turn_so_far) or scripted.delay == 0:
        return
    for earlier in turn_so_far:
        reply, other = (scripted, earlier) if scripted.tool == REPLY else (earlier, scripted)
        if reply.tool == REPLY and reply not in other.parents and reply.due < other.due:
            raise reply.fault(f"this reply ends its turn at {reply.due:g} s, before {other.id!r} at {other.due:g} s")


def _check_one_conversation(script: list[Scripted]) -> None:
    """Every message and reply must be linked to the first by events that were taken up before it."""
    parts: dict[Scripted, set[Scripted]] = {}
    first = next((scripted for scripted in script if scripted.tool in (SAY, REPLY)), script[0])
    for scripted in script:
        part = {scripted}.union(*(parts[parent] for parent in scripted.parents))
        parts |= dict.fromkeys(part, part)
        if scripted.tool in (SAY, REPLY) and first not in part:
            raise scripted.fault(f"nothing links it to {first.id!r}; messages and replies must form one conversation")
