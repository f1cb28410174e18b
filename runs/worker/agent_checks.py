"""The Test buttons of an agent's page."""

import logging
from uuid import UUID

from benchmark.agents import ModelJudge, check_endpoint, score_judge
from benchmark.simulation import Json
from benchmark.site.interruptions import LeaseLost
from runs.db.transactions import persistently
from runs.model_calls.metering import MeteredModel
from runs.models import AgentCheck

logger = logging.getLogger(__name__)

JUDGE_THREADS = 4
JUDGE_ATTEMPTS = 3


def make_checks(check_ids: list[int], lease: UUID) -> None:
    claimed = AgentCheck.objects.filter(pk__in=check_ids).select_related("agent__endpoint")
    for check in persistently(lambda: list(claimed.all()), writes=False):
        _make(check, lease)


def _make(check: AgentCheck, lease: UUID) -> None:
    def save(**values: Json) -> None:
        if not persistently(lambda: AgentCheck.objects.filter(pk=check.pk, lease=lease).update(**values)):
            raise LeaseLost

    try:
        model = MeteredModel(check.agent)
        if check.kind == AgentCheck.Kind.ENDPOINT:
            result = check_endpoint(model).to_dict()
        else:
            judge = ModelJudge(model.asking_with(attempts=JUDGE_ATTEMPTS))
            result = score_judge(
                judge,
                threads=JUDGE_THREADS,
                on_progress=lambda done, total: save(result={"done": done, "total": total}),
            ).to_dict()
    except Exception as error:
        logger.exception("The %s failed", check)
        save(state=AgentCheck.State.ERRORED, lease=None, error=f"Rehearsal met a fault of its own: {error!r}")
    else:
        save(state=AgentCheck.State.FINISHED, lease=None, result=result)
