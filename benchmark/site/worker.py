"""One Celery worker, in this process."""

import os
import signal
import warnings
from collections.abc import Callable

from celery import signals
from celery.apps.worker import Worker, install_worker_term_handler
from celery.exceptions import SecurityWarning
from django.conf import settings

from benchmark.site.celery import app


class QuietWorker(Worker):  # type: ignore[misc]
    def install_platform_tweaks(self, worker: Worker) -> None:
        """Celery's own handlers print as they stop, count Ctrl-C as a failure, and start again on SIGHUP."""
        if app.IS_macOS:
            self.macOS_proxy_detection_workaround()
        for name in ("SIGTERM", "SIGINT"):
            install_worker_term_handler(worker, sig=name, callback=_let_the_next_ctrl_c_kill, verbose=False)


def _let_the_next_ctrl_c_kill(_worker: Worker) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def work(on_ready: Callable[[], None], threads: int | None = None) -> None:
    signals.worker_ready.connect(lambda **_: on_ready(), weak=False)
    # With a receiver here, Celery leaves logging as the settings have it.
    signals.setup_logging.connect(lambda **_: None, weak=False)
    # Celery warns root about pickled messages, and we accept only JSON.
    warnings.simplefilter("ignore", SecurityWarning)
    app.Worker = app.subclass_with_self(QuietWorker)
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
