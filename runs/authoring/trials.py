"""Proves a version and stores each trial as an episode, so that it can be replayed."""

from django.db import transaction

from accounts.models import User
from benchmark.proof import prove
from benchmark.simulation import Json
from runs.agents.built_in import ALTERED_REFERENCE, baseline
from runs.lifecycle.recording import record_episode
from runs.models import StoredEpisode
from scenarios.loader import load_scenario
from scenarios.models import ScenarioVersion
from scenarios.models.fields import storable


def prove_with_replays(version: ScenarioVersion, author: User | None) -> dict[str, Json]:
    """The proof as it is stored: each trial has the id of its `episode`. If nothing differs, the old ones are kept."""
    proof = prove(load_scenario(version))
    found, old = proof.to_dict(), version.proof["trials"] if version.proof else []
    if [trial | {"episode": None} for trial in old if "episode" in trial] == [
        t | {"episode": None} for t in found["trials"]
    ]:
        found["trials"] = old
    with transaction.atomic():
        agents = {name: baseline(name) for name in ("reference", "idle", ALTERED_REFERENCE)}
        for trial, listed in zip(proof.trials, found["trials"], strict=True):
            if "episode" not in listed:
                listed["episode"] = record_episode(
                    version,
                    agents.get(trial.kind, agents[ALTERED_REFERENCE]),
                    proof.settings,
                    trial.steps,
                    trial.verdict,
                    origin=StoredEpisode.Origin.PROOF,
                    label=storable(trial.label)[:300],
                    author=author,
                ).pk
        version.record_proof(found, proved=proof.proved)
    return found
