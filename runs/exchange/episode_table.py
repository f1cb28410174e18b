"""One row for each episode."""

from collections.abc import Iterator

from django.db.models import QuerySet

from benchmark.formats.recorded import REWARDS
from runs.exchange.episode_loader import in_batches
from runs.models import StoredEpisode
from runs.models.episodes import TOOL_ERROR_COLUMNS

FORMAT = 1

_NAMES = ("format", "episode", "run", "agent", "agent_revision", "agent_kind", "split", "scenario", "scenario_version")
_OF_THE_EPISODE = (
    *("repeat", "seed", "origin", "status", "credit", "policy", "overridden", "ending", "thinking"),
    *("finding_kind", "finding_owner", "finding_tool", "finding_step", "finding_message", "error_owner", "error"),
    *("calls", "input_tokens", "output_tokens", "cost", "model_seconds", "scenario_seconds"),
    *TOOL_ERROR_COLUMNS.values(),
    *("started_at", "finished_at", "note"),
)


def episode_rows(episodes: QuerySet[StoredEpisode]) -> Iterator[list[object]]:
    """The first is the heading."""
    yield [*_NAMES, "capability", "reward", *_OF_THE_EPISODE]
    for episode in (episode for batch in in_batches(episodes, 500) for episode in batch):
        agent, version = episode.agent, episode.version
        yield [
            *(FORMAT, episode.pk, episode.run_id, agent.name, agent.revision, agent.kind),
            *(episode.split and episode.split.name, version.scenario.name, version.number, version.capability),
            REWARDS.get(episode.outcome),
            *(getattr(episode, name) for name in _OF_THE_EPISODE),
        ]
