"""Caps on memory and CPU time. They are the guard: work that runs away dies, so no test has to time anything."""

import multiprocessing
import resource
import sys
import traceback
from pathlib import Path

import pytest

from benchmark import InputError

MEMORY, CPU_SECONDS = 2**30, 20
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux caps a process's memory")


def cap(pid, memory=MEMORY, seconds=CPU_SECONDS):
    """Allow a process this much more address space than it has, and this much CPU time in all."""
    present = int(Path(f"/proc/{pid}/statm").read_text().split()[0]) * resource.getpagesize()
    for kind, most in (
        (resource.RLIMIT_AS, present + memory),
        (resource.RLIMIT_CPU, seconds),
        (resource.RLIMIT_CORE, 0),
    ):
        resource.prlimit(pid, kind, (most, most))


def capped(work, **caps):
    """What the work returns in a capped child process, or the message of its InputError."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)

    def run():
        cap(multiprocessing.current_process().pid, **caps)
        try:
            sender.send((True, work()))
        except InputError as error:
            sender.send((True, str(error)))
        except BaseException:
            sender.send((False, traceback.format_exc()[-3000:]))

    child = context.Process(target=run)
    child.start()
    sender.close()
    try:
        has_finished, answer = receiver.recv()
    except EOFError:
        has_finished, answer = False, "It was killed at its cap."
    finally:
        child.kill()
        child.join()
    assert has_finished, answer
    return answer
