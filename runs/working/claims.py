"""Which work is waiting, and taking some of it."""

from dataclasses import dataclass
from uuid import UUID, uuid4

from django.db.models import Count, QuerySet
from django.db.models.functions import Coalesce, Now

from runs.models import Agent, AgentCheck, Endpoint, Run, StoredEpisode
from runs.working.leases import expiry

SCRIPTED_BATCH = 20
State = StoredEpisode.State
Claims = dict[UUID, list[int]]
"""Each lease, with the ids that one thread is to work through under it."""


@dataclass(frozen=True)
class Line:
    """The queued episodes of one agent in one run, or outside any run. Lines take turns.

    is_scripted: no model takes part, so its episodes cost nothing and never wait.
    """

    run_id: int | None
    agent_id: int
    endpoint_id: int | None
    is_scripted: bool

    def queued(self) -> QuerySet[StoredEpisode]:
        return StoredEpisode.objects.filter(state=State.QUEUED, run=self.run_id, agent=self.agent_id)


def waiting_lines() -> list[Line]:
    """Those that a worker could play now. Single episodes come first, because somebody is watching them."""
    pairs = list(StoredEpisode.objects.filter(state=State.QUEUED).values_list("run", "agent").distinct())
    if not pairs:
        return []
    playable = Agent.objects.filter(pk__in={agent for _, agent in pairs}, kind__in=Agent.PLAYED_BY_WORKERS)
    agents = {pk: (kind, endpoint) for pk, kind, endpoint in playable.values_list("pk", "kind", "endpoint")}
    running = Run.objects.filter(state=Run.State.RUNNING).values_list("pk", "judge__endpoint")
    needs_model: dict[int | None, bool] = {pk: judge is not None for pk, judge in running}
    needs_model[None] = True
    return [
        Line(run, agent, agents[agent][1], agents[agent][0] == Agent.Kind.BASELINE and not needs_model[run])
        for run, agent in sorted(pairs, key=lambda pair: (pair[0] or 0, pair[1]))
        if run in needs_model and agent in agents
    ]


def episodes_on_endpoints() -> dict[int, int]:
    """How many episodes each endpoint's agents are playing, on all workers."""
    playing = StoredEpisode.objects.filter(state=State.RUNNING, lease__isnull=False)
    return dict(playing.values_list("agent__endpoint").annotate(Count("pk")))


def claim(line: Line, threads: int = 1) -> Claims:
    """Within a transaction. An episode that would only wait for its endpoint stays queued, and takes no thread."""
    if line.endpoint_id is not None:
        endpoint = Endpoint.objects.select_for_update(no_key=True).get(pk=line.endpoint_id)
        threads = min(threads, endpoint.concurrency - episodes_on_endpoints().get(endpoint.pk, 0))
        if threads <= 0:
            return {}
    each = SCRIPTED_BATCH if line.is_scripted else 1
    first = line.queued().select_for_update(skip_locked=True).order_by("pk")[: threads * each]
    found = list(first.values_list("pk", flat=True))
    claimed = {uuid4(): found[start : start + each] for start in range(0, len(found), each)}
    for lease, episode_ids in claimed.items():
        StoredEpisode.objects.filter(pk__in=episode_ids).update(lease=lease)
    StoredEpisode.objects.filter(pk__in=found).update(
        state=State.RUNNING, lease_expires_at=expiry(), started_at=Coalesce("started_at", Now())
    )
    return claimed


def waiting_checks() -> list[int]:
    return list(AgentCheck.objects.filter(state=AgentCheck.State.QUEUED).values_list("pk", flat=True))


def claim_check(check_id: int) -> Claims:
    queued, lease = AgentCheck.objects.filter(pk=check_id, state=AgentCheck.State.QUEUED), uuid4()
    is_mine = queued.update(state=AgentCheck.State.RUNNING, lease=lease, lease_expires_at=expiry())
    return {lease: [check_id]} if is_mine else {}
