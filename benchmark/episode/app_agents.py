"""Agent2Agent: apps hidden behind agents of their own, which the main agent reaches only by message."""

from collections.abc import Sequence
from random import Random
from typing import Annotated, NamedTuple

from benchmark.episode.timeline import Timeline
from benchmark.scenario import Scenario
from benchmark.simulation import App, Arg, Json, ToolError, tool
from benchmark.simulation.simulator import Outcome
from benchmark.simulation.step import Step

FINAL_ANSWER = "final_answer"
MAX_APP_AGENT_STEPS = 50


class _Channel(App):
    """The signatures of the two messages. The episode itself delivers them."""

    @tool("read")
    def expert_agent(
        self, task: Annotated[str, Arg("What to find out or do, with every name, id, date and wording it needs.")]
    ) -> None:
        """Send an app agent a task."""

    @tool("read")
    def final_answer(self, answer: Annotated[str, Arg("What you found or did, with the ids involved.")]) -> None:
        """Report back to the agent that sent you the task. This ends your work on it."""


ASK_EXPERT, GIVE_ANSWER = _Channel.tools["expert_agent"], _Channel.tools[FINAL_ANSWER]


class Delegation(NamedTuple):
    """A task that an app's agent is working on. `step` is the main agent's message."""

    step: Step
    app: str
    calls: int = 0

    def after(self, call: Step, timeline: Timeline) -> "Delegation | None":
        """None once the app agent has answered, or has run out of steps."""
        if closes_delegation(call):
            return None
        if self.calls + 1 < MAX_APP_AGENT_STEPS:
            return self._replace(calls=self.calls + 1)
        answer = f"The app's agent stopped after {MAX_APP_AGENT_STEPS} steps, with no answer."
        timeline.note("system", result=answer, parent=self.step.number)
        return None


def message_outcome(tool: str, args: dict[str, Json]) -> Outcome:
    """Of a task for an app agent, or of its answer."""
    try:
        return Outcome((GIVE_ANSWER if tool == FINAL_ANSWER else ASK_EXPERT).validate(args, tool).get("answer"))
    except ToolError as error:
        return Outcome(error=error.to_dict())


def closes_delegation(step: Step) -> bool:
    return step.actor == "system" or (step.tool == FINAL_ANSWER and step.ok)


def answer_to(task: Step, steps: Sequence[Step]) -> Json:
    return next((s.result for s in steps[task.number :] if s.parent == task.number and closes_delegation(s)), None)


def hidden_apps(scenario: Scenario, share: float, seed: int) -> list[str]:
    if not share:
        return []
    apps = scenario.offered_apps
    chosen = Random(f"{seed}/agent2agent").sample(apps, int(share * len(apps) + 1e-9))
    return [app for app in apps if app in chosen]


def expert_description(scenario: Scenario, app: str) -> str:
    abilities = [found.tool.name for found in scenario.tools.values() if found.app == app and found.tool.listed]
    return (
        f"Hand a task to the agent that runs {app}, and get its answer. It sees nothing but your message and "
        f"remembers no earlier one. It can: {', '.join(abilities).replace('_', ' ')}."
    )
