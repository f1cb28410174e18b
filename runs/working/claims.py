"""Which work is waiting, and taking some of it."""

from dataclasses import dataclass
from uuid import UUID, uuid4

from django.db.models import Count, QuerySet
from django.db.models.functions import Coalesce, Now

from runs.models import Agent, AgentCheck, Endpoint, StoredEpisode
from runs.statements import execute, select
from runs.working.leases import expiry

SCRIPTED_BATCH = 20
State = StoredEpisode.State
Claims = dict[UUID, list[int]]
"""Each lease, with the ids that one thread is to work through under it."""

# It is asked whenever an episode ends, so it looks for one queued episode of each line and never reads them all.
_WAITING_LINES = """
    SELECT run.id, agent.id, agent.kind, agent.endpoint_id, judge.endpoint_id
    FROM runs_run run
        JOIN runs_run_agents member ON member.run_id = run.id
        JOIN runs_agent agent ON agent.id = member.agent_id
        LEFT JOIN runs_agent judge ON judge.id = run.judge_id
    WHERE run.state = 'running' AND (
        SELECT 1 FROM runs_storedepisode WHERE state = 'queued' AND run_id = run.id AND agent_id = agent.id LIMIT 1
    ) = 1
    UNION ALL
    SELECT NULL, id, kind, endpoint_id, NULL FROM runs_agent
    WHERE id IN (SELECT agent_id FROM runs_storedepisode WHERE state = 'queued' AND run_id IS NULL)
"""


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
    lines = [
        Line(run, agent, endpoint, kind == Agent.Kind.BASELINE and run is not None and judge_endpoint is None)
        for run, agent, kind, endpoint, judge_endpoint in select(_WAITING_LINES)
        if kind in Agent.PLAYED_BY_WORKERS
    ]
    return sorted(lines, key=lambda line: (line.run_id or 0, line.agent_id))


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
        ids = ", ".join(map(str, episode_ids))
        execute(f"UPDATE runs_storedepisode SET lease = %s WHERE id IN ({ids})", lease.hex)
    StoredEpisode.objects.filter(pk__in=found).update(
        state=State.RUNNING, lease_expires_at=expiry(), started_at=Coalesce("started_at", Now())
    )
    return claimed


def waiting_checks() -> list[int]:
    return [check_id for (check_id,) in select("SELECT id FROM runs_agentcheck WHERE state = 'queued'")]


def claim_check(check_id: int) -> Claims:
    queued, lease = AgentCheck.objects.filter(pk=check_id, state=AgentCheck.State.QUEUED), uuid4()
    is_mine = queued.update(state=AgentCheck.State.RUNNING, lease=lease, lease_expires_at=expiry())
    return {lease: [check_id]} if is_mine else {}
