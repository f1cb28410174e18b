"""The level held: where a logistic curve through an agent's pass rates falls to 50%."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from math import sqrt
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchmark.statistics.weighting import ALPHA

RESAMPLES = 400
_SLOPES = (0.05, 8)
"""In log odds a level. With a steepest curve there is a best fit even where passes and failures do not overlap."""
_FINE, _COARSE = (50, 48), (10, 10)
"""How many midpoints a level, and how many slopes, are tried: for the results, and for each resample of them."""

Floats = NDArray[np.float64]


class LevelScore(NamedTuple):
    """One scenario's share of passes."""

    family: Hashable
    level: int
    score: float


@dataclass(frozen=True)
class LevelHeld:
    """Nothing is claimed about levels outside those played, which run from `lowest` to `highest`.

    value:     None if it lies `beyond` them.
    low, high: the 95% interval. An end that lies beyond them is open, and None. Both are None with no interval.
    """

    value: float | None
    beyond: Literal["above", "below"] | None
    low: float | None
    high: float | None
    has_interval: bool
    lowest: int
    highest: int
    families: int


def level_held(scores: Iterable[LevelScore]) -> LevelHeld | None:
    """The maximum-likelihood fit, in which each scenario counts once. One family gives no interval.

    The same scores give the same result in any order.
    """
    listed = list(scores)
    if not listed:
        return None
    levels = tuple(sorted({one.level for one in listed}))
    counts = _counts(listed, levels)
    midpoints, curves = _curves(levels, *_FINE)
    likelihoods = _weighted(counts.sum(axis=0), curves).reshape(len(midpoints), -1).max(axis=1)
    value, lowest, highest = _best(midpoints, likelihoods), levels[0], levels[-1]
    has_interval = len(counts) > 1
    low, high = -np.inf, np.inf
    if has_interval:
        # Families that happen to agree give resamples with no spread, so the likelihood sets the least width.
        ends = (value, *_resampled_interval(counts, levels, value), *_likelihood_interval(counts, levels))
        low, high = round(min(ends), 2), round(max(ends), 2)
        last_passed = max((one.level for one in listed if one.score > 0), default=np.inf)
        first_failed = min((one.level for one in listed if one.score < 1), default=-np.inf)
        if last_passed < first_failed:  # A clean cut may lie anywhere between the two.
            low, high = min(low, last_passed), max(high, first_failed)
    return LevelHeld(
        value if lowest <= value <= highest else None,
        "above" if value > highest else "below" if value < lowest else None,
        min(low, highest) if low >= lowest else None,
        max(high, lowest) if high <= highest else None,
        has_interval,
        lowest,
        highest,
        len(counts),
    )


def _counts(scores: list[LevelScore], levels: tuple[int, ...]) -> Floats:
    """For each family, its passes at each level and then its failures."""
    families = {family: n for n, family in enumerate(sorted({one.family for one in scores}, key=str))}
    counts = np.zeros((len(families), 2, len(levels)))
    for family, level, score in scores:
        counts[families[family], :, levels.index(level)] += score, 1 - score
    return counts.reshape(len(families), -1)


@lru_cache(4)
def _curves(levels: tuple[int, ...], per_level: int, slopes: int) -> tuple[Floats, Floats]:
    """Midpoints, and for each with each slope a column of log chances: to pass at each level, and then to fail.

    Trying them all cannot diverge, as Newton's method does on a clean cut, and fits every resample in one product.
    """
    midpoints = np.arange((levels[0] - 1) * per_level, (levels[-1] + 1) * per_level + 1) / per_level
    odds = np.multiply.outer(midpoints - np.array(levels)[:, None], np.geomspace(*_SLOPES, slopes))
    return midpoints, -np.logaddexp(0, np.concatenate([-odds, odds])).reshape(2 * len(levels), -1)


def _best(midpoints: Floats, likelihoods: Floats) -> float:
    """The middle of those that fit equally well, as all do in a gap between levels passed and levels failed."""
    return round(float(np.median(midpoints[likelihoods >= likelihoods.max() - 1e-9])), 2)


def _resampled_interval(counts: Floats, levels: tuple[int, ...], value: float) -> tuple[float, float]:
    """The percentiles of a bootstrap over families, stretched as Student's t stretches a normal interval."""
    from scipy.special import ndtri, stdtrit  # Slow to import, and most commands need no interval.

    size = len(counts)
    draws = np.random.default_rng(0).multinomial(size, np.full(size, 1 / size), RESAMPLES).astype(float)
    midpoints, curves = _curves(levels, *_COARSE)
    fitted = midpoints[_weighted(_weighted(draws, counts), curves).argmax(axis=1) // _COARSE[1]]
    stretch = sqrt(size / (size - 1)) * stdtrit(size - 1, 1 - ALPHA / 2) / ndtri(1 - ALPHA / 2)
    low, high = value + stretch * (np.quantile(fitted, [ALPHA / 2, 1 - ALPHA / 2]) - value)
    return float(low), float(high)


def _likelihood_interval(counts: Floats, levels: tuple[int, ...]) -> tuple[float, float]:
    """The profile-likelihood interval, which would be right if the families were all alike.

    It is taken with and without Firth's penalty, since a few results are too easily fitted by a steep curve.
    """
    from scipy.special import chdtri

    midpoints, curves = _curves(levels, *_COARSE)
    totals = counts.sum(axis=0)
    weights = np.exp(np.add(*np.split(curves, 2))) * np.add(*np.split(totals, 2))[:, None]
    information = (weights * _weighted(np.subtract.outer(levels, levels) ** 2 / 2, weights)).sum(axis=0)
    plain = _weighted(totals, curves)
    profiles = np.stack([plain, plain + np.log(information + 1e-300) / 2]).reshape(2, len(midpoints), -1).max(axis=2)
    plausible = midpoints[(profiles >= profiles.max(axis=1, keepdims=True) - chdtri(1, ALPHA) / 2).any(axis=0)]
    return float(plausible[0]), float(plausible[-1])


def _weighted(weights: Floats, rows: Floats) -> Floats:
    """`weights @ rows` on one thread. On a busy machine, BLAS takes longer to wake its threads than to multiply."""
    return np.asarray(np.einsum("...i,ij->...j", weights, rows))
