"""Calls that fail before they run, and writes that time out."""

from random import Random
from typing import Literal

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


def time_out(rate: float, seed: int, call: int) -> Literal["lost", "done"] | None:
    """Whether the episode's n-th call, if it is a write, times out, and if so whether it ran."""
    drawn = Random(f"{seed}/time-out/{call}").random()
    return None if drawn >= rate else "done" if drawn < rate / 2 else "lost"


TIMED_OUT = ToolError(
    "unavailable",
    "The call timed out. It may or may not have taken effect.",
    remediation="Look at whether it did before you make it again.",
    status=504,
)
