"""What a grading policy decides. Findings are worked out from these same rules, so they cannot disagree with it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from benchmark.apps.user_interface import SAY
from benchmark.grading.comparison import Difference
from benchmark.grading.judge import Rulings
from benchmark.grading.turn import Assignment, Turn
from benchmark.grading.verdict import Finding
from benchmark.scenario import Scenario
from benchmark.scenario.graph import Node
from benchmark.simulation.step import Step


class Timing(NamedTuple):
    """Seconds after the last of `anchors` to happen, or after the start."""

    earliest: float
    latest: float
    anchors: tuple[str, ...]

    def origin(self, bound: Mapping[str, Step]) -> float:
        return max((bound[anchor].at for anchor in self.anchors if anchor in bound), default=0.0)

    def lateness(self, at: float, origin: float) -> float:
        """Negative if early, and zero if on time."""
        delay = round(at - origin, 6)
        return min(delay - self.earliest, 0) + max(delay - self.latest, 0)


class Match(NamedTuple):
    """A turn as the policy sees it, with the assignment that passes it or else comes nearest.

    `objection` is a failure that only this policy's own way of matching explains. `stand_ins` has, for writes
    that are left unmatched, the calls of other tools that took their place, if the way of matching knows them.
    """

    turn: Turn
    assignment: Assignment
    objection: Finding | None = None
    stand_ins: Assignment | None = None


class Rules(ABC):
    def __init__(self, scenario: Scenario, rulings: Rulings) -> None:
        self.scenario, self.rulings = scenario, rulings

    @abstractmethod
    def match(self, turn: Turn) -> Match: ...

    @abstractmethod
    def same_tool(self, node: Node, step: Step) -> bool: ...

    @abstractmethod
    def differences(self, node: Node, step: Step, bound: Mapping[str, Step]) -> list[Difference]:
        """Between the arguments of a reference write and of a call of the same tool."""

    @abstractmethod
    def timing(self, node: Node) -> Timing | None: ...

    @abstractmethod
    def is_optional(self, node: Node) -> bool: ...

    @abstractmethod
    def is_free(self, step: Step, turn: Turn) -> bool:
        """Whether a write may go unmatched."""

    def predecessors(self, node: Node) -> Iterable[str]:
        """What must happen before it."""
        return node.parents

    def task_until(self, turn: int) -> str:
        said = (n for n in self.scenario.graph.nodes.values() if n.tool == SAY and n.turn <= turn)
        return "\n\n".join(str(node.args.get("content", "")) for node in said)
