"""The Celery side of a worker."""

import gc
from typing import Any

from celery import shared_task, signals

from benchmark.site.interruptions import stopping
from runs.episodes.regrades import work_on
from runs.exchange.jobs import work_on_traces  # noqa: F401 - Celery looks for tasks only in this module
from runs.models import Regrade
from runs.worker.dispatcher import dispatcher
from runs.worker.heartbeat import Heartbeat

ALLOCATIONS_BETWEEN_COLLECTIONS = 20_000

_heartbeat = Heartbeat()


@shared_task  # type: ignore[untyped-decorator]
def work() -> None:
    """Claim and play whatever is queued. The message carries nothing, so losing or repeating it does no harm."""
    dispatcher.work()


@shared_task  # type: ignore[untyped-decorator]
def regrade(regrade_id: int) -> None:
    work_on(Regrade.objects.get(pk=regrade_id))


def _start(sender: Any, **_: Any) -> None:
    # A full collection stops every episode for a tenth of a second, and by default there is one every few seconds.
    gc.freeze()
    gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS)
    dispatcher.threads = sender.concurrency
    _heartbeat.start()


signals.worker_init.connect(_start)
signals.worker_shutting_down.connect(lambda **_: stopping.set(), weak=False)
signals.worker_shutdown.connect(lambda **_: _heartbeat.stop(), weak=False)
