"""One Celery worker, in this process."""

import os
import warnings
from collections.abc import Callable

from celery import signals
from celery.exceptions import SecurityWarning
from django.conf import settings

from benchmark.site.celery import app


def work(on_ready: Callable[[], None], threads: int | None = None) -> None:
    signals.worker_ready.connect(lambda **_: on_ready(), weak=False)
    # With a receiver here, Celery leaves logging as the settings have it.
    signals.setup_logging.connect(lambda **_: None, weak=False)
    # Celery warns root about pickled messages, and we accept only JSON.
    warnings.simplefilter("ignore", SecurityWarning)
    app.worker_main(
        [
            "--quiet",
            "worker",
            f"--concurrency={threads or settings.WORKER_THREADS}",
            f"--hostname={os.getpid()}@%h",
            "--without-gossip",
            "--without-heartbeat",
            "--without-mingle",
        ]
    )
