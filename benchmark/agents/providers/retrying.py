"""The one retry layer. It repeats requests that met a transport fault, and nothing else."""

import random
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace

from benchmark.agents.errors import GaveUp
from benchmark.agents.providers.faults import TransportFault
from benchmark.simulation.step import Exchange

FIRST_BACK_OFF = 0.5
LONGEST_BACK_OFF = 30
LONGEST_RETRY_AFTER = 3600


class Gate:
    """Stands between a model and its endpoint. Subclass it to hold limits; raise from either method to interrupt."""

    def attempt(self) -> AbstractContextManager[object]:
        """Held around each request, and never during a back-off. Time spent entering it is no part of the latency."""
        return nullcontext()

    def back_off(self, seconds: float, fault: TransportFault) -> None:
        """Wait before the next attempt. `str(fault)` says why."""
        time.sleep(seconds)


def with_retries(send: Callable[[], Exchange], gate: Gate, attempts: int) -> Exchange:
    """The latency is that of the attempt that worked."""
    retries = 0
    while True:
        try:
            with gate.attempt():
                began = time.perf_counter()
                exchange = send()
                return replace(exchange, latency=time.perf_counter() - began, retries=retries)
        except TransportFault as fault:
            if (fault.wait or 0) > LONGEST_RETRY_AFTER:
                raise GaveUp(f"The server asks for a wait of {fault.wait:.0f} s ({fault})", fault.status) from None
            if retries + 1 >= attempts:
                raise GaveUp(f"Gave up after attempt {attempts}: {fault}", fault.status) from None
            jittered = min(FIRST_BACK_OFF * 2**retries, LONGEST_BACK_OFF) * random.uniform(0.5, 1)
            gate.back_off(jittered if fault.wait is None else fault.wait, fault)
            retries += 1
