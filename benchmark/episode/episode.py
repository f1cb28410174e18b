"""One attempt at a scenario: its clock, events, turns and limits, and the steps that it leaves."""

import copy
import math
from dataclasses import replace
from typing import Self

from benchmark.apps.system import WAIT
from benchmark.apps.user_interface import REPLY, SAY
from benchmark.episode.settings import Settings
from benchmark.episode.toolbox import Toolbox, checked_arguments
from benchmark.grading import Grader, Judge
from benchmark.grading.live import recognise
from benchmark.grading.turn import Assignment, results_for
from benchmark.scenario import Event, Scenario
from benchmark.scenario.graph import Node
from benchmark.scenario.placeholders import resolve
from benchmark.simulation import Caller, Json, ToolError
from benchmark.simulation.event_queue import EventQueue
from benchmark.simulation.simulator import Outcome
from benchmark.simulation.step import Ending, Exchange, Step
from benchmark.simulation.tool import LEVELS

_DEFAULT_SETTINGS = Settings()


class EpisodeOver(Exception):
    """A call was made after the end."""


class Episode:
    """A pure function of its scenario, settings and seed, the calls made to it, and the judge's answers.

    steps: the log. It only grows, and its last step carries the `ending`.
    now:   seconds from the scenario's start.
    seen:  how many steps the agent has been told of.
    bound: the step that stands for each event that has fired and each reference write recognised so far.
    """

    def __init__(
        self, scenario: Scenario, settings: Settings = _DEFAULT_SETTINGS, seed: int = 0, judge: Judge | None = None
    ) -> None:
        self.scenario, self.settings, self.seed = scenario, settings, seed
        self.grader = Grader(scenario, settings.policy, judge)
        self.toolbox = Toolbox(scenario)
        self.simulator = scenario.simulator(seed)
        self.steps: list[Step] = []
        self.now = 0.0
        self.seen = 0
        self.ending: Ending | None = None
        self.bound: Assignment = {}
        self.recognises_writes = any(
            scenario.graph.nodes[name].is_write and not scenario.graph.nodes[name].is_reply
            for event in scenario.graph.events()
            for name in event.parents + event.sources
        )
        """Matching costs time, so it runs only if an event waits for it or somebody sets this."""
        self._queue = EventQueue()
        self._happened: dict[str, float] = {}
        self._unrecognised: list[Step] = []
        self._last_notification = -1
        self._calls = self._tokens = self._replies = self._verified = 0
        for node in scenario.graph.events():
            if not node.parents:
                self._queue.schedule(node.due_after(0.0), node.id)
        self._fire_due()

    @property
    def is_over(self) -> bool:
        return self.ending is not None

    @property
    def has_news(self) -> bool:
        return self._last_notification >= self.seen

    def news(self) -> list[Step]:
        """The steps with notifications that the agent has not had yet. It has them now."""
        unseen = [step for step in self.steps[self.seen :] if step.notification is not None]
        self.seen = len(self.steps)
        return unseen

    def call(
        self,
        tool: str,
        args: Json,
        *,
        thinking: float = 0.0,
        exchange: Exchange | None = None,
        fault: ToolError | None = None,
        caller: str | None = None,
    ) -> Step:
        """Think for so many seconds, then call a tool by the name under which it was offered.

        With a `fault` the call is logged and refused, and nothing runs. If the episode ends while the agent is
        thinking, the step returned is the last one, which keeps the exchange.
        """
        if self.is_over:
            raise EpisodeOver
        began = self.now
        self._advance(began + thinking)
        if self.ending:
            return self._log_end(thinking=self.now - began, seen=self.seen, exchange=exchange)
        tool, args, outcome = self._run(tool, args, fault, caller)
        found = self.scenario.world.tools.get(tool)
        step = self._log(
            Step(
                len(self.steps),
                self.now,
                "agent",
                tool,
                args,
                outcome.result,
                outcome.error,
                outcome.changes,
                writes=found is not None and found.tool.writes,
                notification="\n".join(outcome.notifications) or None,
                thinking=thinking,
                seen=self.seen,
                exchange=exchange,
                caller=caller,
            )
        )
        self._follow_up(step)
        if self.ending:
            self._log_end()
        return step

    def advance(self, until: float) -> None:
        """Let the clock run, with no move by the agent."""
        if not self.is_over:
            self._advance(until)
            if self.ending:
                self._log_end()

    def sleep(self) -> None:
        """Let the clock run until there is something to tell the agent, as it does between turns."""
        if not self.is_over:
            self._advance(math.inf, until_news=True)
            if self.ending:
                self._log_end()

    def tell(self, text: str) -> Step:
        """Give the agent a hint that is no part of the scenario."""
        return self._log(Step(len(self.steps), self.now, "user", notification=text))

    def stop(self, ending: Ending = "stopped", reason: str | None = None) -> None:
        """End it from outside. `reason` is kept as the last step's result."""
        if not self.is_over:
            self.ending = ending
            self._log_end(result=reason)

    def shown(self, step: Step) -> Json:
        """What the agent gets back from a call."""
        if step.error is None:
            return step.result
        return {"error": step.error["message"] if self.settings.errors == "bare" else step.error}

    def clone(self) -> Self:
        """An independent episode that goes on from here. No record is copied."""
        twin = copy.copy(self)
        twin.simulator, twin._queue = self.simulator.clone(), self._queue.copy()
        twin.steps, twin._unrecognised = self.steps.copy(), self._unrecognised.copy()
        twin.bound, twin._happened = self.bound.copy(), self._happened.copy()
        twin.grader = Grader(self.scenario, self.settings.policy, self.grader.rules.rulings.judge)
        twin.grader.rules.rulings.given.update(self.grader.rules.rulings.given)
        return twin

    def _run(self, tool: str, given: Json, fault: ToolError | None, caller: str | None) -> tuple[str, Json, Outcome]:
        args = {}
        try:
            args = checked_arguments(given)
            tool = self.toolbox.true_name(tool)
        except ToolError as error:
            fault = fault or error
        if fault is not None:
            return tool[:200], args, Outcome(error=fault.to_dict())
        acting = self.scenario.caller if caller in (None, self.scenario.caller.identity) else Caller(caller)
        return tool, args, self.simulator.call(tool, args, self.now, acting)

    def _follow_up(self, step: Step) -> None:
        self._calls += 1
        if step.exchange and step.exchange.usage:
            self._tokens += step.exchange.usage.input + step.exchange.usage.output
        if step.ok and step.tool == REPLY:
            self._replies += 1
            self._unrecognised = []
            if self._replies == self.scenario.graph.turns:
                self.ending = "finished"
                return
        elif step.ok and step.tool == WAIT:
            self._wait(max(step.args.get("timeout", 0), 0))
        elif step.ok and step.writes and self.recognises_writes:
            if node := recognise(self.grader.rules, step, self._unrecognised, self.bound, self._replies):
                self._happen(node, step)
                self._fire_due()
            else:
                self._unrecognised.append(step)
        if self._calls >= self.settings.max_steps or self._tokens >= (self.settings.max_tokens or math.inf):
            self.ending = self.ending or "out_of_steps"

    def _wait(self, timeout: float) -> None:
        self._advance(self.now + timeout, until_news=True)
        if not self.has_news and not self.ending:
            notification = f"Your wait of {timeout} s is over, and nothing came."
            self._log(Step(len(self.steps), self.now, "system", notification=notification))

    def _advance(self, until: float, *, until_news: bool = False) -> None:
        until, limit = round(until, 6), self.scenario.document.duration
        while self.now < until and not self.ending and not (until_news and self.has_news):
            # A turn is verified on the next whole second, or sooner if the agent acts sooner.
            verification = min(math.floor(self.now) + 1, until) if self._has_turn_to_verify else math.inf
            next_stop = min(self._queue.next_time, verification, until)
            if next_stop > limit:
                self.now, self.ending = limit, "out_of_time"
                return
            self.now = float(next_stop)
            self._fire_due()
            while next_stop == verification and self._has_turn_to_verify and not self.ending:
                self._verify_turn()

    @property
    def _has_turn_to_verify(self) -> bool:
        # Gaia2 waits for exactly one more reply, so after two at the same instant no later turn ever starts.
        unverified = self._replies - self._verified
        return unverified == 1 if self.grader.policy == "gaia2" else unverified > 0

    def _verify_turn(self) -> None:
        graph, index = self.scenario.graph, self._verified
        self._verified += 1
        if self.scenario.document.graded_by == "writes":
            earlier = {name: step for name, step in self.bound.items() if graph.nodes[name].turn < index}
            result = self.grader.turn(self.steps, index, earlier)
            if result.outcome == "fail":
                self.ending = "turn_failed"
                return
            for node in graph.writes(index):
                if node.id in result.assignment and not node.is_reply:
                    self._happen(node, result.assignment[node.id])
        reply = [step for step in self.steps if step.tool == REPLY and step.ok][index]
        self._happen(graph.replies[index], reply)
        self._fire_due()

    def _happen(self, node: Node, step: Step) -> None:
        """Record that an event or write is done, and schedule the events that were waiting only for it."""
        self.bound[node.id] = step
        if node.id in self._happened:
            return
        self._happened[node.id] = self.now
        for child in map(self.scenario.graph.nodes.__getitem__, node.children):
            if not child.is_write and all(parent in self._happened for parent in child.parents):
                self._queue.schedule(round(child.due_after(self.now), 6), child.id)

    def _fire_due(self) -> None:
        while self._queue.next_time <= self.now:
            node = self.scenario.graph.nodes[self._queue.pop()[1]]
            assert isinstance(node.spec, Event)
            args = resolve(node.args, results_for(node, self.bound))
            outcome = self.simulator.call(node.tool, args, self.now, self.scenario.caller_of(node), node.id)
            told = [*filter(None, [self._notice(node.spec, node.tool, args)]), *outcome.notifications]
            step = Step(
                len(self.steps),
                self.now,
                "user" if node.tool == SAY else "world",
                node.tool,
                args,
                outcome.result,
                outcome.error,
                outcome.changes,
                writes=True,
                event=node.id,
                notification="\n".join(told) if told or node.tool == SAY else None,
                caller=node.spec.caller,
            )
            self._happen(node, self._log(step))

    def _notice(self, event: Event, tool: str, args: dict[str, Json]) -> str | None:
        app, _, declared = self.scenario.world.tools[tool]
        notice = declared.notice
        by_level = notice is not None and LEVELS.index(notice.level) <= LEVELS.index(self.settings.notifications)
        if not (by_level if event.notify is None else event.notify):
            return None
        text = notice.text if notice else "Something changed in {app}."
        return text.format_map({**dict.fromkeys(declared.arguments, ""), **declared.defaults, **args, "app": app})

    def _log(self, step: Step) -> Step:
        self.steps.append(step)
        if step.notification is not None:
            self._last_notification = step.number
        return step

    def _log_end(self, **details: Json) -> Step:
        return self._log(replace(Step(len(self.steps), self.now, "system", ending=self.ending), **details))
