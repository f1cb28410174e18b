"""Proving published scenario versions, and keeping what was found."""

from collections.abc import Callable

from benchmark.proof import prove
from benchmark.simulation import Json
from scenarios.jobs import JobProgress
from scenarios.loader import load_scenario
from scenarios.models import Job, ScenarioVersion, SuiteVersion


def prove_version(version: ScenarioVersion, on_progress: Callable[[int, int], object] | None = None) -> None:
    """Store the version's proof, without replays. `on_progress` is as for `benchmark.proof.prove`."""
    proof = prove(load_scenario(version), on_progress=on_progress)
    version.record_proof(proof.to_dict(), proved=proof.proved)


def suite_proof_job(job: Job, progress: JobProgress) -> Json:
    """Prove what is unproved in the suite version that is the job's subject."""
    return prove_the_rest(SuiteVersion.objects.get(pk=job.subject or 0), progress)


def prove_the_rest(suite: SuiteVersion, on_progress: Callable[[int, int], None] = lambda *_: None) -> dict[str, Json]:
    """Prove the suite's scenarios that were never tried. The counts are of all its scenarios.

    `on_progress` gets the number of scenarios done and their total before each trial, so a long proof can be stopped.
    """
    waiting = suite.unproved.order_by("world")
    for done, version in enumerate(waiting):
        prove_version(version, lambda *_: on_progress(done, len(waiting)))  # noqa: B023 - it is called only in this turn
    proved = suite.scenario_versions.filter(proof_state=ScenarioVersion.ProofState.PROVED)
    return {"suite": suite.suite.name, "scenarios": suite.scenario_versions.count(), "proved": proved.count()}
