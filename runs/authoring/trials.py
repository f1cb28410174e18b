"""Proves a version and stores each trial as an episode, so that it can be replayed."""

from django.db import transaction

from accounts.models import User
from benchmark.proof import prove
from benchmark.simulation import Json
from runs.agents.built_in import ALTERED_REFERENCE, baseline
from runs.lifecycle.recording import record_episode
from runs.models import StoredEpisode
from scenarios import jobs
from scenarios.loader import load_scenario
from scenarios.models import Job, ScenarioVersion
from scenarios.models.fields import storable

MOST_WRITES_WHILE_A_PAGE_WAITS = 12


def start_proof(version: ScenarioVersion, author: User) -> Job:
    """A short scenario is proved before this returns, and a long one by a worker."""
    is_short = version.reference_length <= MOST_WRITES_WHILE_A_PAGE_WAITS
    return jobs.start(Job.Kind.TRIALS, author, subject=version.pk, here=is_short)


def trials_job(job: Job, progress: jobs.JobProgress) -> Json:
    """Store the proof, and return the id of each trial's episode. If no trial differs, the old episodes are kept."""
    version, author = ScenarioVersion.objects.get(pk=job.subject or 0), job.author
    proof = prove(load_scenario(version), on_progress=progress)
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
    return [trial["episode"] for trial in found["trials"]]
