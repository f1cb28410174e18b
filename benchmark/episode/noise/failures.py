"""Calls that fail before they run."""

from random import Random

from benchmark.simulation import ToolError


def failure(rate: float, seed: int, call: int) -> ToolError | None:
    """The error, if any, for the episode's n-th call."""
    if Random(f"{seed}/failure/{call}").random() >= rate:
        return None
    return ToolError(
        "unavailable",
        "The service had a passing fault, and the call did not run.",
        remediation="Make the same call again.",
    )
