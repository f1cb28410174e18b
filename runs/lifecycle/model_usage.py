"""What each of a run's models has used, and what a reader of the run should know about its server."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass

from django.db.models import Count, Q, QuerySet, Sum

from benchmark.agents.providers.adaptations import describe
from benchmark.simulation import Json
from runs.agents.roles import ModelRoles
from runs.models import Agent, Run, RunModel, StoredEpisode


@dataclass(frozen=True)
class ModelUsage:
    """Over all attempts. None is unknown, and `roles` says what the model was in the run."""

    agent: str
    roles: str
    input_tokens: int | None
    output_tokens: int | None
    cached_tokens: int | None = None
    cache_write_tokens: int | None = None
    reasoning_tokens: int | None = None
    calls: int | None = None
    cost: float | None = None

    def to_dict(self) -> dict[str, Json]:
        """As the commands and the API give it."""
        return asdict(self)


def usage_of(run: Run, called: list[RunModel]) -> list[ModelUsage]:
    """One for each model that has answered. Runs that were not metered here have only their episodes' totals."""
    if called:
        return [_metered(run, row) for row in called if row.calls]
    agents = {
        agent.pk: agent for agent in run.agents.all() if agent.kind not in (Agent.Kind.BASELINE, Agent.Kind.OUTSIDE)
    }
    totals = run.episodes.filter(agent__in=agents).values_list("agent")
    sums = totals.annotate(Sum("input_tokens"), Sum("output_tokens")) if agents else []
    return [
        ModelUsage(str(agents[pk]), "agent", read, written, cost=episode_costs(run.episodes.filter(agent=pk)))
        for pk, read, written in sums
        if read
    ]


def episode_costs(episodes: QuerySet[StoredEpisode]) -> float | None:
    """Dollars for the agents' own calls. Unknown if a finished episode has no cost."""
    found = episodes.aggregate(dollars=Sum("cost"), unknown=Count("pk", Q(state="finished", cost=None)))
    return None if found["unknown"] else found["dollars"]


def notices_of(called: RunModel) -> Iterator[str]:
    """Each is a sentence or two that names the model."""
    for adaptation in called.adaptations:
        yield f"{called.agent}: {describe(adaptation)}"
    if count := called.truncated_prompts:
        yield (
            f"{called.agent}: In {count:,} of {called.calls:,} calls the server counted far fewer tokens than it was "
            "sent, so it has probably truncated the prompt. Raise its context length before you trust these scores."
        )
    if count := called.unparsed_calls:
        yield (
            f"{called.agent}: In {count:,} of {called.calls:,} replies the server could not read the tool call, or "
            "left it in the text. Check its tool-call parser, or choose the ReAct scaffold."
        )


def _metered(run: Run, called: RunModel) -> ModelUsage:
    roles = ["agent"] * (called.agent in run.agents.all())
    roles += [role.title for role, agent in ModelRoles.of(run).items() if agent == called.agent]
    is_counted = called.uncounted_calls < called.calls
    tokens = {field: getattr(called, field) if is_counted else None for field in RunModel.TOKENS.values()}
    return ModelUsage(str(called.agent), ", ".join(roles), **tokens, calls=called.calls, cost=called.known_spent)
