"""Whose fault an episode's failure was and of what kind, and the order in which failures are gone through."""

from dataclasses import dataclass
from itertools import groupby
from typing import Any, get_args

from django.db.models import Case, Count, F, Q, QuerySet, Value, When

from benchmark.grading.verdict import Kind, Owner
from runs.models import StoredEpisode

Episodes = QuerySet[Any, Any]
"""Of `StoredEpisode`, with annotations."""

OWNERS: tuple[str, ...] = get_args(Owner)
KINDS: tuple[str, ...] = (*get_args(Kind), "overridden", "errored")
"""The last two are for failures that have no finding."""

_ERRORED = Q(state=StoredEpisode.State.ERRORED)
_FAILED_BY_A_PERSON = Q(outcome="fail", overridden=True, finding_kind="")


@dataclass(frozen=True)
class Group:
    """`kinds` has each one's `kind`, `count` and how many are `checked`."""

    owner: str
    count: int
    kinds: list[dict[str, Any]]


def with_causes(episodes: Episodes) -> Episodes:
    """With `owner` and `kind`, which are empty unless the episode failed, errored or is ungraded."""
    annotated: Episodes = episodes.annotate(
        owner=Case(
            When(_ERRORED, "error_owner"), When(_FAILED_BY_A_PERSON, Value("agent")), default=F("finding_owner")
        ),
        kind=Case(
            When(_ERRORED, Value("errored")), When(_FAILED_BY_A_PERSON, Value("overridden")), default=F("finding_kind")
        ),
    )
    return annotated


def failures_of(run_id: int) -> Episodes:
    counted = StoredEpisode.objects.filter(run=run_id).counted()
    return counted.filter(Q(outcome__in=("fail", "ungraded")) | _ERRORED)


def in_order(failures: Episodes) -> Episodes:
    places = (When(owner=owner, then=place) for place, owner in enumerate(OWNERS))
    placed: Episodes = failures.annotate(place=Case(*places, default=len(OWNERS)))
    return placed.order_by("place", "kind", "pk")


def groups_in(failures: Episodes) -> list[Group]:
    counts = (
        in_order(failures).values("owner", "kind").annotate(count=Count("pk"), checked=Count("pk", Q(reviewed=True)))
    )
    by_owner = groupby(counts.order_by("place", "kind"), lambda row: row["owner"])
    listed = [(owner, list(kinds)) for owner, kinds in by_owner]
    return [Group(owner, sum(kind["count"] for kind in kinds), kinds) for owner, kinds in listed]


def failure_after(episode_id: int, failures: Episodes) -> StoredEpisode | None:
    """The episode need not be among them any longer: it may just have been reviewed or overridden."""
    own = in_order(with_causes(StoredEpisode.objects.filter(pk=episode_id)))
    place, kind = own.values_list("place", "kind").get()
    later = Q(place__gt=place) | Q(place=place, kind__gt=kind) | Q(place=place, kind=kind, pk__gt=episode_id)
    following: StoredEpisode | None = (in_order(failures).filter(later) if kind else in_order(failures)).first()
    return following
