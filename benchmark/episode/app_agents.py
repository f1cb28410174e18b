"""Agent2Agent: apps hidden behind agents of their own, which the main agent reaches only by message."""

from random import Random
from typing import Annotated

from benchmark.scenario import Scenario
from benchmark.simulation import App, Arg, tool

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
