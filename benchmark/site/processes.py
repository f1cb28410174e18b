"""Starts web and worker processes, restarts those that die, and leaves none behind."""

import logging
import os
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress

from django.core.management import CommandError

from benchmark.site.broker import require_broker

logger = logging.getLogger(__name__)

SECONDS_TO_START = 120
SECONDS_TO_STOP = 5
SECONDS_BETWEEN_CHECKS = 1


class Child:
    """A process tied to this one by a socket: it sends a byte when it is ready, and ends when the socket closes."""

    def __init__(self, kind: str, listener: socket.socket | None = None) -> None:
        self.kind = kind
        self._listener = listener

    def start(self) -> None:
        self._lifeline, far_end = socket.socketpair()
        with far_end:
            descriptors = [end.fileno() for end in (far_end, self._listener) if end]
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", "benchmark.site.child", self.kind, *map(str, descriptors)],
                env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
                pass_fds=descriptors,
                stdin=subprocess.DEVNULL,
                stdout=sys.__stderr__,
                # Ctrl-C then reaches only the parent, which stops each child once.
                start_new_session=True,
            )

    def wait_until_ready(self) -> None:
        self._lifeline.settimeout(SECONDS_TO_START)
        with suppress(TimeoutError):
            if self._lifeline.recv(1):
                return
        raise CommandError(f"The {self.kind} process did not start. Its messages are above.")

    def restart_if_dead(self) -> None:
        if (code := self.process.poll()) is not None:
            logger.error("The %s process ended with code %s. Starting it again.", self.kind, code)
            self._lifeline.close()
            self.start()

    def ask_to_stop(self) -> None:
        self._lifeline.close()


def running_worker() -> AbstractContextManager[None]:
    """Keep a worker alive for the block, which begins once the worker is ready."""
    return running([Child("worker")])


@contextmanager
def running(children: Sequence[Child], meanwhile: Callable[[], None] = lambda: None) -> Iterator[None]:
    """`meanwhile` is called while the children start."""
    if any(child.kind == "worker" for child in children):
        require_broker()
    started = []
    stopping = threading.Event()
    watcher = threading.Thread(target=_watch, args=(children, stopping), daemon=True)
    try:
        for child in children:
            child.start()
            started.append(child)
        meanwhile()
        for child in children:
            child.wait_until_ready()
        watcher.start()
        yield
    finally:
        stopping.set()
        if watcher.is_alive():
            watcher.join()
        _stop(started)


def _watch(children: Sequence[Child], stopping: threading.Event) -> None:
    while not stopping.wait(SECONDS_BETWEEN_CHECKS):
        for child in children:
            child.restart_if_dead()


def _stop(children: Sequence[Child]) -> None:
    deadline = time.monotonic() + SECONDS_TO_STOP
    try:
        for child in children:
            child.ask_to_stop()
        for child in children:
            with suppress(subprocess.TimeoutExpired):
                child.process.wait(deadline - time.monotonic())
    finally:  # A second Ctrl-C skips the wait.
        for child in children:
            child.process.kill()
            child.process.wait()
