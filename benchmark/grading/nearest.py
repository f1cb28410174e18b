"""The assignment that best explains a turn that has no passing one."""

from collections.abc import Sequence
from itertools import islice

from benchmark.grading.comparison import Difference, fits
from benchmark.grading.rules import Rules
from benchmark.grading.shortlists import FEW_PAIRS, NEAREST, likeliest_calls
from benchmark.grading.turn import Assignment, Turn
from benchmark.scenario.graph import Node
from benchmark.simulation.step import Step

_PASSES = (((True,), True), ((True,), False), ((True, None), False), ((True, None, False), False))
"""How well a call has to fit, and whether it has to be on time."""


def nearest_assignment(rules: Rules, turn: Turn) -> Assignment:
    """Pair each reference write with a call of its tool: equal ones first, then reworded ones, then the closest."""
    bound, unused = dict(turn.known), dict(enumerate(turn.made))
    likeliest = likeliest_calls(turn) if len(turn.expected) * len(turn.made) > 4 * FEW_PAIRS else None

    def candidates(index: int, node: Node, is_last_pass: bool) -> Sequence[int]:
        of_its_tool = (position for position, step in unused.items() if rules.same_tool(node, step))
        if likeliest is None:
            return list(of_its_tool)
        shortlist = (position for position in likeliest[index] if position in unused)
        return sorted({*shortlist, *islice(of_its_tool, NEAREST if is_last_pass else 0)})

    for accepted, on_time in _PASSES:
        for index, node in enumerate(turn.expected):
            if node.id in bound or (rules.is_optional(node) and False in accepted):
                continue
            ranked = []
            for position in candidates(index, node, False in accepted):
                step = unused[position]
                if on_time and _is_off_time(rules, node, step, bound):
                    continue
                differences = rules.differences(node, step, bound)
                if fits(differences, rules.rulings) in accepted:
                    ranked.append((_distance(rules, node, step, differences, bound), position))
            if ranked:
                bound[node.id] = unused.pop(min(ranked)[1])
    return {node.id: bound[node.id] for node in turn.expected if node.id in bound}


def _is_off_time(rules: Rules, node: Node, step: Step, bound: Assignment) -> bool:
    timing = rules.timing(node)
    return timing is not None and timing.lateness(step.at, timing.origin(bound)) != 0


def _distance(rules: Rules, node: Node, step: Step, found: list[Difference], bound: Assignment) -> tuple[int, ...]:
    is_early = any(parent in bound and bound[parent].number > step.number for parent in rules.predecessors(node))
    is_off_time = _is_off_time(rules, node, step, bound)
    return sum(not difference.questions for difference in found), len(found), is_early, is_off_time, not step.changes
