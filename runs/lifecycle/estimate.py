"""What a plan may cost, and where each figure comes from."""

from dataclasses import dataclass
from statistics import fmean

from django.db.models import Avg, Count

from benchmark import agents
from benchmark.agents.providers.prices import cost_of
from benchmark.grading.prose.criteria import criteria_count
from runs.agents.model_config import config_of, prices_of
from runs.lifecycle.launch import Plan
from runs.models import Agent
from scenarios.loader import load_scenario

SCENARIOS_SAMPLED = 5
FEWEST_EPISODES_TO_GO_BY = 5
JUDGE_QUESTIONS = 2
JUDGE_QUESTION = agents.Usage(1200, 150)
_SCENARIOS_FOR_A_JUDGE = 12


@dataclass(frozen=True)
class AgentEstimate:
    role: str
    agent: Agent
    cost: float | None
    basis: str


@dataclass(frozen=True)
class Estimate:
    lines: list[AgentEstimate]

    @property
    def total(self) -> float | None:
        costs = [line.cost for line in self.lines if line.cost is not None]
        return sum(costs) if len(costs) == len(self.lines) else None


def estimate(plan: Plan) -> Estimate:
    return Estimate([AgentEstimate(role, agent, *_cost(plan, role, agent)) for role, agent in plan.participants()])


def _cost(plan: Plan, role: str, agent: Agent) -> tuple[float | None, str]:
    if agent.kind == Agent.Kind.PLUGIN:
        return None, "A plug-in makes its own calls, which a cap cannot limit."
    if agent.kind != Agent.Kind.MODEL:
        return 0, "A script, which calls no model."
    if prices_of(agent) is None:
        return None, "No price is known. You can enter one on the agent's page."
    if role == "judge":
        sample = [load_scenario(version) for version in plan.suite.scenario_versions[:_SCENARIOS_FOR_A_JUDGE]]
        questions = max(round(fmean(map(criteria_count, sample))) if sample else 0, JUDGE_QUESTIONS)
        each = questions * (cost_of(JUDGE_QUESTION, config_of(agent)) or 0)
        return plan.episodes * each, f"A guess: {questions} questions an episode, with one for each criterion."
    if role == "app agents":
        hiding = [split for split, settings in plan.settings_by_split.items() if settings.agent2agent]
        episodes = plan.suite.entries.filter(split__in=hiding).count() * plan.repeats * len(plan.agents)
        return episodes * _guess(plan, agent), "A guess: as much as an agent, in each episode that hides apps."
    played = agent.episodes.counted().filter(run__suite_version=plan.suite, state="finished")
    past = played.aggregate(mean=Avg("cost"), count=Count("cost"))
    if past["count"] >= FEWEST_EPISODES_TO_GO_BY:
        return plan.scenarios * plan.repeats * past["mean"], f"From its {past['count']:,} episodes on this suite."
    basis = "A guess from the prompts and references. Long reasoning costs more."
    return plan.scenarios * plan.repeats * _guess(plan, agent), basis


def _guess(plan: Plan, agent: Agent) -> float:
    entries = list(plan.suite.entries.values_list("pk", flat=True))
    sample = plan.suite.entries.filter(pk__in=entries[:: -(-len(entries) // SCENARIOS_SAMPLED)]).select_related(
        "version"
    )
    config = config_of(agent)
    return fmean(
        agents.estimate(load_scenario(entry.version), config, plan.settings_by_split[entry.split_id]).cost or 0
        for entry in sample
    )
