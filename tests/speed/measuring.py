"""CPU time and memory, of this process or another. Linux only."""

import multiprocessing
import re
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import median


def cpu_time(work):
    """Of all this process's threads."""
    began = time.process_time()
    work()
    return time.process_time() - began


def cpu_times_by_turns(works, turns):
    """For a ratio, because a machine's speed drifts. Each is the median over the turns of the best of three."""
    times = [[min(cpu_time(work) for _ in range(3)) for work in works] for _ in range(turns)]
    return [median(each) for each in zip(*times, strict=True)]


def cpu_seconds(pid):
    """So far, with that of the threads that have ended."""
    return time.clock_gettime((~pid << 3) | 2)  # What clock_getcpuclockid gives, which Python does not offer.


def peak_memory():
    """Resident bytes. Unlike getrusage's, this figure leaves out the process that started this one."""
    return int(re.search(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text())[1]) * 1024


def cost(work):
    """CPU seconds, and the bytes by which it raises the process's peak."""
    Path("/proc/self/clear_refs").write_text("5")  # Forgets the peak so far.
    before = peak_memory()
    return cpu_time(work), peak_memory() - before


def in_new_process(function, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(function, *arguments).result()
