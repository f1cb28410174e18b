"""CPU time and memory, of this process or another. Linux only."""

import multiprocessing
import re
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path


def cpu_time(work):
    """Of all this process's threads."""
    began = time.process_time()
    work()
    return time.process_time() - began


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
