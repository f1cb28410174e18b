"""Cuts additive writes into equal parts on both sides, so that 1 + 1 in the cart can be matched with 2."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, pairwise

from benchmark.grading.turn import Turn, results_for, write_of
from benchmark.scenario import Scenario
from benchmark.scenario.graph import Node
from benchmark.scenario.placeholders import resolve
from benchmark.simulation import Json
from benchmark.simulation.step import Step

_Group = tuple[str, str]


def amount_added(scenario: Scenario, tool: str, args: dict[str, Json]) -> tuple[_Group, int] | None:
    """What an additive call adds to, and how much. None for any other call."""
    declared = scenario.world.tools[tool].tool
    if declared.additive is None:
        return None
    rest = {**declared.defaults, **args}
    amount = rest.pop(declared.additive, None)
    return ((tool, repr(sorted(rest.items()))), amount) if isinstance(amount, int) and amount > 0 else None


def with_amount(scenario: Scenario, tool: str, args: dict[str, Json], amount: int) -> dict[str, Json]:
    return {**args, str(scenario.world.tools[tool].tool.additive): amount}


def in_equal_parts(scenario: Scenario, turn: Turn) -> Turn:
    """Where both sides add the same total in other portions, cut each side wherever the other side ends a write."""
    wanted: dict[_Group, dict[Node, int]] = defaultdict(dict)
    added: dict[_Group, dict[int, int]] = defaultdict(dict)
    for node in turn.expected:
        found = amount_added(scenario, node.tool, resolve(node.args, results_for(node, turn.known)))
        if found and not write_of(node).optional:
            wanted[found[0]][node] = found[1]
    for step in turn.made if wanted else ():
        if found := amount_added(scenario, step.tool, step.args):
            added[found[0]][step.number] = found[1]

    node_parts: dict[Node, list[int]] = {}
    step_parts: dict[int, list[int]] = {}
    for group, nodes in wanted.items():
        expected, actual = list(nodes.values()), list(added[group].values())
        if sum(expected) == sum(actual) and sorted(expected) != sorted(actual):
            cuts = sorted({0, *accumulate(expected), *accumulate(actual)})
            node_parts |= zip(nodes, _parts(expected, cuts), strict=True)
            step_parts |= zip(added[group], _parts(actual, cuts), strict=True)
    return replace(
        turn,
        expected=[part for node in turn.expected for part in _cut_node(scenario, node, node_parts.get(node))],
        made=[part for step in turn.made for part in _cut_step(scenario, step, step_parts.get(step.number))],
    )


def _parts(amounts: list[int], cuts: list[int]) -> Iterator[list[int]]:
    for low, high in pairwise([0, *accumulate(amounts)]):
        yield [end - start for start, end in pairwise(cut for cut in cuts if low <= cut <= high)]


def _cut_step(scenario: Scenario, step: Step, parts: list[int] | None) -> list[Step]:
    return [replace(step, args=with_amount(scenario, step.tool, step.args, part)) for part in parts or ()] or [step]


def _cut_node(scenario: Scenario, node: Node, parts: list[int] | None) -> Iterator[Node]:
    """A chain, whose last link keeps the id so that whatever follows the write follows all of it."""
    if parts is None:
        yield node
        return
    earlier: tuple[str, ...] = ()
    for number, part in enumerate(parts, 1):
        spec = node.spec if number == len(parts) else node.spec.model_copy(update={"id": f"{node.id} (part {number})"})
        args = with_amount(scenario, node.tool, node.args, part)
        yield replace(node, spec=spec, args=args, parents=node.parents + earlier)
        earlier = (spec.id,)
