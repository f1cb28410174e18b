"""Grading by items: each reference write is an item, which is done rightly, wrongly, late or not at all."""

from collections import defaultdict
from collections.abc import Sequence

from benchmark.apps.user_interface import REPLY
from benchmark.grading.comparison import fits
from benchmark.grading.rules import Match, Rules
from benchmark.grading.turn import Assignment, Turn, write_of
from benchmark.scenario.graph import Node
from benchmark.simulation.plain import strings
from benchmark.simulation.step import Step


def match_items(rules: Rules, steps: Sequence[Step]) -> Match:
    """The last call about an item stands for it, so a decision can be corrected until its deadline.

    An earlier call whose changes the later ones did not overwrite is an extra write, as is one about no item.
    """
    items = [node for node in rules.scenario.graph.writes() if not node.is_reply]
    fired = {step.event: step for step in steps if step.event}
    by_id = defaultdict(list)
    for node in items:
        for name in write_of(node).item:
            by_id[name].append(node)

    def fit(node: Node, step: Step) -> bool:
        return rules.same_tool(node, step) and bool(fits(rules.differences(node, step, fired), rules.rulings, ask=True))

    calls: dict[Node, list[Step]] = defaultdict(list)
    made = []
    for step in (step for step in steps if step.is_call and step.writes and step.ok and step.tool != REPLY):
        named = [node for text in strings(step.args) for node in by_id.get(text, ()) if _has_arrived(node, step, fired)]
        # One call may name an earlier ticket too, and one record may be the subject of two items.
        if about := max(named, key=lambda node: (fit(node, step), node.due), default=None):
            calls[about].append(step)
        else:
            made.append(step)

    assignment: Assignment = {}
    stand_ins: Assignment = {}
    for node, (*earlier, last) in calls.items():
        # Repeating a right call does not make it late.
        while earlier and fit(node, last) and fit(node, earlier[-1]):
            last = earlier.pop()
        overwritten = {(change.app, change.table, change.key) for change in last.changes}
        made += [step for step in earlier if any((c.app, c.table, c.key) not in overwritten for c in step.changes)]
        (assignment if rules.same_tool(node, last) else stand_ins)[node.id] = last
    made = sorted([*made, *assignment.values()], key=lambda step: step.number)
    return Match(Turn(0, items, made, fired, steps), assignment, stand_ins=stand_ins)


def _has_arrived(node: Node, step: Step, fired: Assignment) -> bool:
    return all(fired[parent].number < step.number for parent in node.parents if parent in fired) and (
        not node.parents or any(parent in fired for parent in node.parents)
    )
