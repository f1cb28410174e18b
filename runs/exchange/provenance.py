"""Who played an episode and under which settings. Gaia2's format has no place for it, so our traces add one."""

from datetime import UTC, datetime

from pydantic import Field

from benchmark.episode import Settings
from benchmark.formats.recorded import PROVENANCE, phase_of
from benchmark.scenario import Policy, Scenario
from benchmark.scenario.part import Input
from benchmark.simulation import InputError, Json
from benchmark.simulation.plain import digest
from runs.exchange.shared_agents import SharedAgent, shared
from runs.lifecycle.launch import LARGEST_SEED
from runs.models import StoredEpisode

MARK_LENGTH = 16


class Provenance(Input):
    """`policy` gave its verdict, and `phase` is Gaia2's name for the settings of its split."""

    slot: str = Field(pattern=rf"^[0-9a-f]{{{MARK_LENGTH}}}$")
    agent: SharedAgent
    app_agent: SharedAgent | None = None
    scenario_digest: str
    split: str
    phase: str = Field(pattern="^(standard|noise|agent2agent)$")
    policy: Policy
    settings: Settings
    seed: int = Field(ge=0, lt=2**63)
    run_settings: Settings
    run_seed: int = Field(ge=0, le=LARGEST_SEED)


def slot_mark(launched_at: datetime, agent_id: int, scenario: str, split: str, repeat: int) -> str:
    """Names one planned episode of a run, alike in a bundle and in a trace. The id is the one where it was played."""
    return digest([launched_at.astimezone(UTC).isoformat(), agent_id, scenario, split, repeat])[:MARK_LENGTH]


def provenance_of(episode: StoredEpisode, scenario: Scenario) -> dict[str, Json]:
    """What `Provenance` reads. It is empty for an episode that counts in no run."""
    run, split = episode.run, episode.split
    if not (episode.counted and run and split):
        return {}
    return {
        "slot": slot_mark(run.created_at, episode.agent_id, scenario.name, split.name, episode.repeat),
        "agent": shared(episode.agent),
        "app_agent": shared(run.app_agent) if run.app_agent else None,
        "scenario_digest": scenario.digest,
        "split": split.name,
        "phase": phase_of(Settings.from_json(split.settings)),
        **{name: getattr(episode, name) for name in ("policy", "settings", "seed")},
        "run_settings": run.settings,
        "run_seed": run.seed,
    }


def read_provenance(trace: dict[str, Json]) -> Provenance | None:
    """None for a trace that another program wrote. Raises InputError."""
    given = trace["metadata"].get(PROVENANCE)
    try:
        return None if given is None else Provenance.from_json(given)
    except InputError as error:
        raise error.within("metadata", PROVENANCE) from None
