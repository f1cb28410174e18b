"""What repeats tell: the chance of passing once or always in k tries, and how much a rerun moves the score."""

from collections.abc import Sequence
from math import comb, fsum, sqrt


def pass_at_k(passed: int, scored: int, k: int) -> float:
    """The unbiased estimate that at least one of k tries passes. It needs `scored >= k`."""
    return 1 - pass_all_k(scored - passed, scored, k)


def pass_all_k(passed: int, scored: int, k: int) -> float:
    """pass^k: the unbiased estimate that all of k tries pass. It needs `scored >= k`."""
    return comb(passed, k) / comb(scored, k)


def rerun_error(score_of_each_repeat: Sequence[float]) -> float | None:
    """Gaia2's standard error. It knows nothing of the choice of scenarios."""
    repeats = len(score_of_each_repeat)
    if repeats < 2:
        return None
    # `statistics.stdev` works in fractions, which is slow. Measured from the first, equal scores give exactly 0.
    offsets = [score - score_of_each_repeat[0] for score in score_of_each_repeat]
    mean = fsum(offsets) / repeats
    return sqrt(fsum((offset - mean) ** 2 for offset in offsets) / (repeats - 1) / repeats)
