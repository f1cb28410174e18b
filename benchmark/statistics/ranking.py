"""Ranks that admit ties, and the best trade-offs."""

from collections.abc import Callable, Sequence
from itertools import combinations
from typing import TypeVar

from benchmark.statistics.paired import Difference

T = TypeVar("T")


def rank_ranges(entrants: Sequence[T], difference: Callable[[T, T], Difference | None]) -> list[tuple[int, int]]:
    """The best and worst rank of each: behind all that are significantly better, and ahead of all that are worse."""
    best, worst = [1] * len(entrants), [len(entrants)] * len(entrants)
    for one, other in combinations(range(len(entrants)), 2):
        found = difference(entrants[one], entrants[other])
        if found and found.significant:
            winner, loser = (one, other) if found.value > 0 else (other, one)
            best[loser] += 1
            worst[winner] -= 1
    return list(zip(best, worst, strict=True))


def pareto_front(points: Sequence[tuple[float, float]]) -> list[tuple[float, float]]:
    """Of (price, score) points, those that no other matches in one and beats in the other, cheapest first."""
    front: list[tuple[float, float]] = []
    for price, score in sorted(points, key=lambda point: (point[0], -point[1])):
        if not front or score > front[-1][1]:
            front.append((price, score))
    return front
