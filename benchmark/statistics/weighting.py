"""How scores add up: splits count equally, and so do the scenarios of a split, however often each was played."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping
from math import fsum
from typing import NamedTuple

ALPHA = 0.05


class Place(NamedTuple):
    """A scenario in a split. Places of one `cluster`, such as a scenario with and without noise, are one draw."""

    split: str
    scenario: int
    cluster: Hashable


Scores = Mapping[Place, float]


class Cluster(NamedTuple):
    weight: float
    mean: float


def mean_of_splits(scores: Scores) -> float | None:
    by_split = defaultdict(list)
    for place, score in scores.items():
        by_split[place.split].append(score)
    return fsum(fsum(found) / len(found) for found in by_split.values()) / len(by_split) if by_split else None


def clusters_of(scores: Scores) -> list[Cluster]:
    """Their weights add up to 1, and their weighted mean is the mean of the splits."""
    sizes = Counter(place.split for place in scores)
    weights: dict[Hashable, float] = defaultdict(float)
    totals: dict[Hashable, float] = defaultdict(float)
    for (split, _, cluster), score in scores.items():
        weight = 1 / (len(sizes) * sizes[split])
        weights[cluster] += weight
        totals[cluster] += weight * score
    return [Cluster(weight, totals[cluster] / weight) for cluster, weight in weights.items()]


def effective_size(clusters: list[Cluster]) -> float:
    """Kish's: how many equally weighted scenarios would be as informative."""
    return 1 / fsum(weight**2 for weight, _ in clusters)
