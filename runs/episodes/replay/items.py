"""The strip that leads the replay of a shift: each item, and how it went."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from benchmark.grading import Finding, Verdict
from benchmark.scenario import Scenario, Write
from runs.episodes.replay.step_summaries import StepSummary, stopwatch
from runs.episodes.replay.trajectory import Trajectory

_RESULTS = {"matched": "right", "wrong": "wrong", "early": "wrong", "late": "late", "undecided": "ungraded"}
_ORDER = ("right", "wrong", "late", "missed", "ungraded")


@dataclass(frozen=True)
class Item:
    """One item. `arrival` is None if the episode ended before it came, and `decision` if it was never decided."""

    name: str
    result: str
    arrival: StepSummary | None
    decision: StepSummary | None
    deadline: str
    findings: list[Finding]

    @property
    def opening(self) -> StepSummary | None:
        """The step that its mark opens."""
        return self.decision or self.arrival


@dataclass(frozen=True)
class ItemStrip:
    """The items in the order of their arrival."""

    items: list[Item]

    @property
    def counts(self) -> list[tuple[str, int]]:
        """Each result that occurs, and how often."""
        counts = Counter(item.result for item in self.items)
        return [(result, counts[result]) for result in _ORDER if counts[result]]


def item_strip(scenario: Scenario, trajectory: Trajectory, lines: list[StepSummary], verdict: Verdict) -> ItemStrip:
    """`lines` has the summary of each step."""
    arrivals = {step.event: lines[step.number] for step in trajectory.events if step.event}
    findings = defaultdict(list)
    for finding in verdict.findings:
        findings[finding.write].append(finding)
    items = []
    for write in verdict.writes:
        node = scenario.graph.nodes[write.id]
        items.append(
            Item(
                name=node.spec.item[0] if isinstance(node.spec, Write) and node.spec.item else write.id,
                result=_RESULTS.get(write.status, "missed"),
                arrival=next((arrivals[parent] for parent in node.parents if parent in arrivals), None),
                decision=None if write.step is None else lines[write.step],
                deadline="" if write.deadline is None else stopwatch(write.deadline),
                findings=findings[write.id],
            )
        )
    return ItemStrip(items)
