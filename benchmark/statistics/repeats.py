"""What repeats tell: the chance of passing once or always in k tries, and how much a rerun moves the score."""

from collections.abc import Sequence
from math import comb, sqrt
from statistics import stdev


def pass_at_k(passed: int, scored: int, k: int) -> float:
    """The unbiased estimate that at least one of k tries passes. It needs `scored >= k`."""
    return 1 - pass_all_k(scored - passed, scored, k)


def pass_all_k(passed: int, scored: int, k: int) -> float:
    """pass^k: the unbiased estimate that all of k tries pass. It needs `scored >= k`."""
    return comb(passed, k) / comb(scored, k)


def rerun_error(score_of_each_repeat: Sequence[float]) -> float | None:
    """Gaia2's standard error. It knows nothing of the choice of scenarios."""
    repeats = len(score_of_each_repeat)
    return stdev(score_of_each_repeat) / sqrt(repeats) if repeats > 1 else None
