"""Scores as Gaia2 reports them: a crash counts as zero, and the error is that between repeats alone."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from math import sqrt
from operator import attrgetter
from statistics import fmean, stdev
from typing import NamedTuple

from benchmark.simulation import Json

_VALUES = {"success": 1.0, "failed": 0.0, "exception": 0.0, "no_validation": None}


class Score(NamedTuple):
    capability: str
    scenario: str
    run_number: int
    status: str

    @property
    def value(self) -> float | None:
        return _VALUES[self.status]


Rate = Callable[[Sequence[Score]], float]


def statistics_of(scores: Sequence[Score]) -> dict[str, Json]:
    per_capability = {
        group[0].capability: {"capability": group[0].capability, **_counts(group), **_rates(group, _micro)}
        for group in _groups(scores, attrgetter("capability"))
    }
    overall = _counts(scores) | _rates(scores, _macro, "macro_") | _rates(scores, _micro, "micro_")
    return {"per_capability": per_capability, "global": overall}


def _groups(scores: Iterable[Score], key: Callable[[Score], Hashable]) -> list[list[Score]]:
    groups = defaultdict(list)
    for score in scores:
        groups[key(score)].append(score)
    return list(groups.values())


def _validated(scores: Iterable[Score]) -> list[Score]:
    return [score for score in scores if score.value is not None]


def _counts(scores: Sequence[Score]) -> dict[str, Json]:
    statuses, scenario = Counter(score.status for score in scores), attrgetter("capability", "scenario")
    scenarios = len(_groups(scores, scenario))
    passes = [[score.value for score in group] for group in _groups(_validated(scores), scenario)]
    passed = {"pass_at_k": sum(map(any, passes)), "pass_k": sum(map(all, passes))}
    return {
        "total_runs": len(scores),
        "validated_runs": len(_validated(scores)),
        **{f"{status}_runs": statuses[status] for status in _VALUES},
        "total_scenarios": scenarios,
        **passed,
        **{f"{name}_percent": 100 * count / scenarios if scenarios else None for name, count in passed.items()},
    }


def _micro(scores: Sequence[Score]) -> float:
    return 100 * fmean(score.status == "success" for score in scores)


def _macro(scores: Sequence[Score]) -> float:
    return fmean(map(_micro, _groups(scores, attrgetter("capability"))))


def _rates(scores: Sequence[Score], rate: Rate, prefix: str = "") -> dict[str, float | None]:
    validated = _validated(scores)
    of_repeats = list(map(rate, _groups(validated, attrgetter("run_number"))))
    deviation = stdev(of_repeats) if len(of_repeats) > 1 else 0.0
    return {
        f"{prefix}success_rate": rate(validated) if validated else None,
        f"{prefix}success_rate_std": deviation,
        f"{prefix}success_rate_sem": deviation / sqrt(len(of_repeats) or 1),
    }
