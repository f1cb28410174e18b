"""The assignment that best explains a turn that has no passing one."""

from benchmark.grading.comparison import Difference, fits
from benchmark.grading.rules import Rules
from benchmark.grading.turn import Assignment, Turn
from benchmark.scenario.graph import Node
from benchmark.simulation.step import Step


def nearest_assignment(rules: Rules, turn: Turn) -> Assignment:
    """Pair each reference write with a call of its tool: equal ones first, then reworded ones, then the closest."""
    bound = dict(turn.known)
    unused = list(turn.made)
    for accepted in ((True,), (True, None), (True, None, False)):
        for node in turn.expected:
            if node.id in bound or (rules.is_optional(node) and False in accepted):
                continue
            ranked = []
            for position, step in enumerate(unused):
                if rules.same_tool(node, step):
                    differences = rules.differences(node, step, bound)
                    if fits(differences, rules.rulings) in accepted:
                        ranked.append((_distance(rules, node, step, differences, bound), position))
            if ranked:
                bound[node.id] = unused.pop(min(ranked)[1])
    return {node.id: bound[node.id] for node in turn.expected if node.id in bound}


def _distance(rules: Rules, node: Node, step: Step, found: list[Difference], bound: Assignment) -> tuple[int, ...]:
    is_early = any(parent in bound and bound[parent].number > step.number for parent in rules.predecessors(node))
    timing = rules.timing(node)
    is_off_time = timing is not None and timing.lateness(step.at, timing.origin(bound)) != 0
    return sum(not difference.questions for difference in found), len(found), is_early, is_off_time, not step.changes
