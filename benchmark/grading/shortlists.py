"""The calls that each reference write most likely is, found without comparing every pair."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence

from benchmark.grading.strict_arguments import ArgumentComparer
from benchmark.grading.turn import Turn
from benchmark.scenario.graph import Node

FEW_PAIRS = 100
"""Up to this many pairs of a write and a call, all are compared."""


def calls_of_its_tool(turn: Turn) -> list[Sequence[int]]:
    """For each reference write, positions among the agent's writes."""
    by_tool = defaultdict(list)
    for position, step in enumerate(turn.made):
        by_tool[step.tool].append(position)
    return [by_tool[node.tool] for node in turn.expected]


def likeliest_calls(turn: Turn) -> list[Sequence[int]]:
    """Of those, the ones that repeat its most telling argument, if any call repeats one."""
    sharing = defaultdict(list)
    for position, step in enumerate(turn.made):
        for name, value in step.args.items():
            sharing[step.tool, name, repr(value)].append(position)
    shortlists = []
    for node, every in zip(turn.expected, calls_of_its_tool(turn), strict=True):
        found = (sharing.get((node.tool, name, repr(value))) for name, value in node.args.items())
        shortlists.append(min(filter(None, found), key=len, default=every))
    return shortlists


def possible_calls(turn: Turn, comparer: Callable[[Node], ArgumentComparer]) -> list[Sequence[int]]:
    """Of those, all that could fit it by rule or by a judge: the ones that have its most telling mark."""
    marked: dict[tuple[str, Hashable], list[int]] = defaultdict(list)
    one_of_each = {node.tool: node for node in turn.expected}
    for position, step in enumerate(turn.made):
        for mark in comparer(one_of_each[step.tool]).marks_in(step) if step.tool in one_of_each else ():
            marked[step.tool, mark].append(position)
    return [
        min((marked.get((node.tool, mark), ()) for mark in comparer(node).needed_marks()), key=len, default=every)
        for node, every in zip(turn.expected, calls_of_its_tool(turn), strict=True)
    ]
