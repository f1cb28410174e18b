"""Proving published scenario versions, and keeping what was found."""

from collections.abc import Callable

from benchmark.proof import prove
from benchmark.simulation import Json
from scenarios.loader import load_scenario
from scenarios.models import ScenarioVersion, SuiteVersion


def prove_version(version: ScenarioVersion) -> None:
    proof = prove(load_scenario(version))
    version.record_proof(proof.to_dict(), proved=proof.proved)


def prove_the_rest(suite: SuiteVersion, on_progress: Callable[[int], None] = lambda done: None) -> dict[str, Json]:
    """Prove the suite's scenarios that were never tried. The counts are of all its scenarios."""
    for done, version in enumerate(suite.unproved.order_by("world"), 1):
        prove_version(version)
        on_progress(done)
    proved = suite.scenario_versions.filter(proof_state=ScenarioVersion.ProofState.PROVED)
    return {"suite": suite.suite.name, "scenarios": suite.scenario_versions.count(), "proved": proved.count()}
