"""The calls that each reference write most likely is, found without comparing every pair."""

from collections import defaultdict
from collections.abc import Sequence

from benchmark.grading.turn import Turn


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
