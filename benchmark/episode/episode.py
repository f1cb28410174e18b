"""One attempt at a scenario: its clock, events, turns and limits, and the steps that it leaves."""

import copy
import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple, Self

from benchmark.apps.system import WAIT
from benchmark.apps.user_interface import REPLY
from benchmark.episode.app_agents import ASK_EXPERT, FINAL_ANSWER, GIVE_ANSWER, MAX_APP_AGENT_STEPS
from benchmark.episode.noise.failures import failure
from benchmark.episode.script import Script
from benchmark.episode.settings import Settings
from benchmark.episode.toolbox import LONGEST_NAME, OfferedTool, Toolbox, checked_arguments
from benchmark.grading import Grader, Judge
from benchmark.grading.live import recognise
from benchmark.grading.turn import Assignment
from benchmark.scenario import Scenario
from benchmark.simulation import Caller, InputError, Json, ToolError
from benchmark.simulation.simulator import Outcome
from benchmark.simulation.step import Ending, Exchange, Step

_DEFAULT_SETTINGS = Settings()


class EpisodeOver(Exception):
    """A call was made after the end."""


class Delegation(NamedTuple):
    """A task that an app agent is working on. `step` is the main agent's message."""

    step: Step
    app: str
    task: str
    tools: list[OfferedTool]
    calls: int = 0


class Episode:
    """A pure function of its scenario, settings and seed, the calls made to it, and the judge's answers.

    steps:      the log. It only grows, and its last step carries the `ending`.
    now:        seconds from the scenario's start.
    seen:       how many steps the agent has been told of.
    delegation: while there is one, each call is the app agent's.
    """

    def __init__(
        self, scenario: Scenario, settings: Settings = _DEFAULT_SETTINGS, seed: int = 0, judge: Judge | None = None
    ) -> None:
        self.scenario, self.settings, self.seed = scenario, settings, seed
        self.grader = Grader(scenario, settings.policy, judge)
        self.toolbox = Toolbox(scenario, settings, seed)
        self.simulator = scenario.simulator(seed)
        self.steps: list[Step] = []
        self.now = 0.0
        self.seen = 0
        self.ending: Ending | None = None
        self.delegation: Delegation | None = None
        self.recognises_writes = any(
            scenario.graph.nodes[name].is_write and not scenario.graph.nodes[name].is_reply
            for event in scenario.graph.events()
            for name in event.parents + event.sources
        )
        """Matching costs time, so it runs only if an event waits for it or somebody sets this."""
        self._script = Script(scenario, settings, seed)
        self._unrecognised: list[Step] = []
        self._last_notification = self._last_wake_up = -1
        self._calls = self._own_calls = self._tokens = self._replies = self._verified = 0
        self._fire_due()

    @property
    def is_over(self) -> bool:
        return self.ending is not None

    @property
    def bound(self) -> Assignment:
        """The step that stands for each event that has fired and each reference write recognised so far."""
        return self._script.bound

    @property
    def has_news(self) -> bool:
        return self._last_notification >= self.seen

    @property
    def is_woken(self) -> bool:
        """Whether there is news other than noise. An answer to noise would use up the agent's next turn."""
        return self._last_wake_up >= self.seen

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
        began, thinking = self.now, round(float(thinking), 6)
        self._advance(began + thinking)
        if self.ending:
            return self._log_end(thinking=self.now - began, seen=self.seen, exchange=exchange)
        tool, args, outcome = self._run(tool, args, fault, caller)
        found = self.scenario.world.tools.get(tool)
        step = self._log(
            Step(
                len(self.steps),
                self.now,
                "app_agent" if self.delegation else "agent",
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
                parent=self.delegation.step.number if self.delegation else None,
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
        """Let the clock run until the agent is woken, as it does between turns."""
        if not self.is_over:
            self._advance(math.inf, lambda: self.is_woken)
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
        if step.error is None and step.tool in self.toolbox.experts:
            nearby = self.steps[step.number :]
            return next((s.result for s in nearby if s.parent == step.number and closes_delegation(s)), None)
        if step.error is None:
            return step.result
        return {"error": step.error["message"] if self.settings.errors == "bare" else step.error}

    def clone(self) -> Self:
        """An independent episode that goes on from here. No record is copied."""
        twin = copy.copy(self)
        twin.simulator, twin._script = self.simulator.clone(), self._script.clone()
        twin.steps, twin._unrecognised = self.steps.copy(), self._unrecognised.copy()
        twin.grader = Grader(self.scenario, self.settings.policy, self.grader.rules.rulings.judge)
        twin.grader.rules.rulings.given.update(self.grader.rules.rulings.given)
        return twin

    def _run(self, tool: str, given: Json, fault: ToolError | None, caller: str | None) -> tuple[str, Json, Outcome]:
        args: dict[str, Json] = {}
        try:
            try:
                args = checked_arguments(given)
            except ToolError as unreadable:
                fault = fault or unreadable
            tool = self.toolbox.true_name(tool, self.delegation.app if self.delegation else None)
            if fault is None and self.settings.noise and tool != FINAL_ANSWER:
                fault = failure(self.settings.noise.failure_rate, self.seed, self._calls)
            if fault is None and tool == FINAL_ANSWER:
                return tool, args, Outcome(GIVE_ANSWER.validate(args, tool)["answer"])
            if fault is None and tool in self.toolbox.experts:
                ASK_EXPERT.validate(args, tool)
                return tool, args, Outcome()
        except ToolError as error:
            fault = fault or error
        if fault is not None:
            return tool[:LONGEST_NAME], args, Outcome(error=fault.to_dict())
        if tool in self.scenario.outside_tools:
            return tool, args, self._call_outside(tool, args)
        acting = self.scenario.caller if caller in (None, self.scenario.caller.identity) else Caller(caller)
        return tool, args, self.simulator.call(tool, args, self.now, acting)

    def _call_outside(self, tool: str, args: dict[str, Json]) -> Outcome:
        raise InputError(f"{tool} belongs to an outside system, which only a run can reach")

    def _follow_up(self, step: Step) -> None:
        self._calls += 1
        self._own_calls += step.actor == "agent"
        if step.exchange and step.exchange.usage:
            self._tokens += step.exchange.usage.input + step.exchange.usage.output
        self._follow_delegation(step)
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
                self._script.happen(node, step, self.now)
                self._fire_due()
            else:
                self._unrecognised.append(step)
        is_spent = self._own_calls >= self.settings.max_steps and not self.delegation
        if is_spent or self._tokens >= (self.settings.max_tokens or math.inf):
            self.ending = self.ending or "out_of_steps"

    def _follow_delegation(self, step: Step) -> None:
        if self.delegation is None:
            if step.ok and (app := self.toolbox.experts.get(step.tool)):
                self.delegation = Delegation(step, app, step.args["task"], self.toolbox.offered_to_expert(app))
        elif closes_delegation(step):
            self.delegation = None
        elif self.delegation.calls + 1 < MAX_APP_AGENT_STEPS:
            self.delegation = self.delegation._replace(calls=self.delegation.calls + 1)
        else:
            answer = f"The app's agent stopped after {MAX_APP_AGENT_STEPS} steps, with no answer."
            self._log(Step(len(self.steps), self.now, "system", result=answer, parent=self.delegation.step.number))
            self.delegation = None

    def _wait(self, timeout: float) -> None:
        self._advance(self.now + timeout, lambda: self.has_news)
        if not self.has_news and not self.ending:
            notification = f"Your wait of {timeout} s is over, and nothing came."
            self._log(Step(len(self.steps), self.now, "system", notification=notification))

    def _advance(self, until: float, is_interrupted: Callable[[], bool] = lambda: False) -> None:
        until, limit = round(until, 6), self.scenario.document.duration
        while self.now < until and not self.ending and not is_interrupted():
            # A turn is verified on the next whole second, or sooner if the agent acts sooner, which Gaia2 does not do.
            soonest = math.inf if self.grader.policy == "gaia2" else until
            verification = min(math.floor(self.now) + 1, soonest) if self._has_turn_to_verify else math.inf
            next_stop = min(self._script.queue.next_time, verification, until)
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
                    self._script.happen(node, result.assignment[node.id], self.now)
        # When this happened depends on the agent's next move, so a prefix of the log needs it written down.
        self._log(Step(len(self.steps), self.now, "system", result=f"Turn {index + 2} begins."))
        reply = [step for step in self.steps if step.tool == REPLY and step.ok][index]
        self._script.happen(graph.replies[index], reply, self.now)
        self._fire_due()

    def _fire_due(self) -> None:
        while self._script.queue.next_time <= self.now:
            self._log(self._script.fire_next(self.simulator, len(self.steps), self.now))

    def _log(self, step: Step) -> Step:
        self.steps.append(step)
        if step.notification is not None:
            self._last_notification = step.number
            if not step.is_noise:
                self._last_wake_up = step.number
        return step

    def _log_end(self, **details: Json) -> Step:
        return self._log(replace(Step(len(self.steps), self.now, "system", ending=self.ending), **details))


def closes_delegation(step: Step) -> bool:
    return step.actor == "system" or (step.tool == FINAL_ANSWER and step.ok)
