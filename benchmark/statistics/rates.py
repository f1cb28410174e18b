"""pass@1 with its interval over scenarios."""

from dataclasses import dataclass
from math import fsum

from benchmark.statistics.weighting import ALPHA, Cluster, Scores, clusters_of, effective_size, mean_of_splits

_DOUBT = 2
"""So many all-or-nothing scenarios are added to the observed spread, which a few scenarios may understate."""


@dataclass(frozen=True)
class Rate:
    value: float
    low: float
    high: float
    scenarios: int
    """Independent ones: a scenario in two splits, or in two phrasings, counts once."""


def pass_rate(scores: Scores) -> Rate | None:
    """The Clopper-Pearson interval on the effective number of scenarios, after Korn and Graubard."""
    from scipy.special import betaincinv  # Slow to import, and most commands need no interval.

    value = mean_of_splits(scores)
    if value is None:
        return None
    clusters = clusters_of(scores)
    size = effective_size(clusters) / _dispersion(clusters, value)
    passes, failures = size * value, size * (1 - value)
    low = float(betaincinv(passes, failures + 1, ALPHA / 2)) if value > 0 else 0.0
    high = float(betaincinv(passes + 1, failures, 1 - ALPHA / 2)) if value < 1 else 1.0
    return Rate(value, low, high, len(clusters))


def _dispersion(clusters: list[Cluster], value: float) -> float:
    """The scenarios' variance, as a share of what it would be if each always passed or always failed."""
    if not 0 < value < 1:
        return 1
    size = effective_size(clusters)
    spread = fsum(weight * (mean - value) ** 2 for weight, mean in clusters)
    spread_of_the_heavy = size * fsum((weight * (mean - value)) ** 2 for weight, mean in clusters)
    observed = max(spread, spread_of_the_heavy) / (value * (1 - value))
    return (size * observed + _DOUBT) / (size + _DOUBT)
