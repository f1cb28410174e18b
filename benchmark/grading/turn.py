"""One turn of an episode beside the reference's writes for it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from benchmark.scenario import Write
from benchmark.scenario.graph import Node
from benchmark.simulation import Json
from benchmark.simulation.step import Step

Assignment = dict[str, Step]
"""The step that stands for each event or reference write, by id."""


@dataclass
class Turn:
    """expected: the reference's writes, in playing order.
    made:     the agent's writes that succeeded, up to and including its reply.
    known:    the events that have fired by the turn's end, and the writes matched in earlier turns.
    steps:    the whole trajectory up to the turn's end.
    """

    index: int
    expected: list[Node]
    made: list[Step]
    known: Assignment
    steps: Sequence[Step]


def write_of(node: Node) -> Write:
    assert isinstance(node.spec, Write)
    return node.spec


def results_for(node: Node, bound: Mapping[str, Step]) -> dict[str, Json]:
    """What the node's placeholders can be filled from."""
    return {source: bound[source].result for source in node.sources if source in bound and bound[source].ok}
