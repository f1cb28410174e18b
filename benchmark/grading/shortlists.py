"""The calls that each reference write most likely is, found without comparing every pair."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence

from benchmark.grading.strict_arguments import ArgumentComparer
from benchmark.grading.turn import Turn
from benchmark.scenario.graph import Node

FEW_PAIRS = 100
"""Up to this many pairs of a write and a call, all are compared."""
NEAREST = 4
"""In a longer turn, a write is first compared with no more calls than this."""


def calls_of_its_tool(turn: Turn) -> list[Sequence[int]]:
    """For each reference write, positions among the agent's writes."""
    by_tool = defaultdict(list)
    for position, step in enumerate(turn.made):
        by_tool[step.tool].append(position)
    return [by_tool[node.tool] for node in turn.expected]


def likeliest_calls(turn: Turn) -> list[Sequence[int]]:
    """Of those, the ones that repeat its most telling argument, or the few that come nearest to its place."""
    sharing = defaultdict(list)
    for position, step in enumerate(turn.made):
        for name, value in step.args.items():
            sharing[step.tool, name, repr(value)].append(position)
    shortlists, met = [], Counter[object]()
    for node, every in zip(turn.expected, calls_of_its_tool(turn), strict=True):
        found = (sharing.get((node.tool, name, repr(value))) for name, value in node.args.items())
        calls = min(filter(None, found), key=len, default=every)
        first = max(min(met[id(calls)] - NEAREST // 2, len(calls) - NEAREST), 0)
        shortlists.append(calls[first : first + NEAREST])
        met[id(calls)] += 1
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
