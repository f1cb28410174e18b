"""The reference beside what the agent did."""

import math
from dataclasses import dataclass
from functools import cached_property, partial

from benchmark.grading import Finding, Verdict
from benchmark.grading.verdict import WriteResult
from benchmark.scenario import START, TASK, Scenario, Write
from benchmark.scenario.graph import Node
from benchmark.scenario.placeholders import resolve
from benchmark.simulation import Json
from benchmark.simulation.step import Step
from runs.episodes.replay.moment import value_shown
from runs.episodes.replay.step_summaries import StepSummary, stopwatch, summary_of_step
from runs.episodes.replay.trajectory import Trajectory
from scenarios.wording.graph_layout import Drawing, Mark, draw
from scenarios.wording.sentences import Sentences


@dataclass(frozen=True)
class Pair:
    """One field, as the reference has it and as the agent gave it."""

    field: str
    expected: str
    actual: str
    differs: bool


@dataclass(frozen=True)
class Comparison:
    mark: Mark
    result: WriteResult
    tool: str
    nearest: StepSummary | None
    pairs: list[Pair]
    findings: list[Finding]

    @property
    def deadline(self) -> str:
        return "" if self.result.deadline is None else stopwatch(self.result.deadline)


class _InEpisode(Sentences):
    """On a replay, a step's number is the episode's and never the reference's."""

    numbers: dict[str, int]

    def _step(self, name: str) -> str:
        if name in (START, TASK):
            return super()._step(name)
        return f"step {self.numbers[name]}" if name in self.numbers else f"“{name}”"


class Expected:
    """`scenario` is the version whose checks were applied, which a regrade may have made a later one."""

    def __init__(self, trajectory: Trajectory, scenario: Scenario, verdict: Verdict) -> None:
        self.trajectory, self.scenario, self.verdict = trajectory, scenario, verdict
        self._steps = {step.event: step for step in trajectory.events if step.event} | {
            write.id: trajectory.steps[write.step] for write in verdict.writes if write.step is not None
        }

    def call(self, write_id: str) -> tuple[str, dict[str, Json]] | None:
        """The tool and arguments of a reference write, with the ids that this episode made."""
        node = self.scenario.graph.nodes.get(write_id)
        steps = self._steps | {name: step for name, (_, step) in self._likest.items()}
        results = {name: step.result for name, step in steps.items() if step.ok}
        return (node.tool, resolve(node.args, results)) if node and node.is_write else None

    def wait_before(self, write_id: str, now: float) -> float:
        """The seconds until the write's window opens, which is 0 for most."""
        node = self.scenario.graph.nodes[write_id]
        window = node.spec.window if isinstance(node.spec, Write) else None
        if window is None or window.earliest is None:
            return 0
        causes = [window.since] if window.since else node.parents
        origin = max((self._steps[name].at for name in causes if name in self._steps), default=0)
        return max(math.ceil(origin + window.earliest - now), 0)

    def write_for(self, finding: Finding) -> str | None:
        """A check on the state may name no write. It gets the one that its step was an attempt at, or the least met."""
        if finding.write or self.verdict.writes or finding.kind not in ("wrong_state", "missing_write"):
            return finding.write
        likeness = {node.id: self._likest.get(node.id, (-1, None)) for node in self._writes}
        unmet = sorted((name for name in likeness if likeness[name][0] < 1), key=lambda name: likeness[name][0])
        tried = (name for name, (_, step) in self._likest.items() if step.number == finding.step and name in unmet)
        return next(tried, unmet[0] if unmet else None)

    @cached_property
    def _writes(self) -> list[Node]:
        return [node for node in self.scenario.graph.writes() if not node.is_reply]

    @cached_property
    def _likest(self) -> dict[str, tuple[float, Step]]:
        """Where the grader matched no writes: the step most like each, and the share of arguments that are equal."""
        if self.verdict.writes:
            return {}
        pairs = [
            (sum(step.args.get(k) == v for k, v in node.args.items()) / (len(node.args) or 1), node.id, step)
            for step in self.trajectory.steps
            if step.is_call and step.writes and step.ok
            for node in self._writes
            if node.tool == step.tool
        ]
        found: dict[str, tuple[float, Step]] = {}
        taken = set()
        for share, name, step in sorted(pairs, key=lambda pair: -pair[0]):
            if name not in found and step.number not in taken:
                found[name] = share, step
                taken.add(step.number)
        return found

    def drawing(self) -> Drawing:
        statuses: dict[str, str] = {
            e.id: "not_reached" for e in self.scenario.graph.events() if e.id not in self._steps
        }
        statuses |= {write.id: write.status for write in self.verdict.writes}
        links = {name: f"?step={step.number}" for name, step in self._steps.items()}
        words = _InEpisode.of(self.scenario)
        words.numbers = {name: step.number for name, step in self._steps.items()}
        drawing = draw(words, statuses, links)
        for sketch in words.ordered:
            sketch.number = words.numbers.get(sketch.id, "–")  # type: ignore[arg-type]
        return drawing

    def comparisons(self, drawing: Drawing) -> list[Comparison]:
        results = {write.id: write for write in self.verdict.writes}
        return [self._compared(mark, results[mark.sketch.id]) for mark in drawing.marks if mark.sketch.id in results]

    def _compared(self, mark: Mark, result: WriteResult) -> Comparison:
        tool, wanted = self.call(result.id) or ("", {})
        step, findings = self._steps.get(result.id), [f for f in self.verdict.findings if f.write == result.id]
        given = step.args if step else {}
        shown = partial(value_shown, self.trajectory, tool)
        faults = {finding.field: finding for finding in findings if finding.field}
        pairs = [
            Pair(name, shown(name, wanted.get(name)), shown(name, given.get(name)), False)
            for name in {**wanted, **given}
            if name not in faults
        ]
        differing = [Pair(name, shown(name, f.expected), shown(name, f.actual), True) for name, f in faults.items()]
        nearest = summary_of_step(self.trajectory, step) if step else None
        return Comparison(mark, result, tool, nearest, differing + pairs, findings)
