"""The one retry layer. It repeats requests that met a transport fault, and nothing else."""

import random
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace

from benchmark.agents.errors import GaveUp, ModelError, Rejected, Unavailable
from benchmark.agents.providers.config import ModelConfig
from benchmark.agents.providers.faults import Busy, NoConnection, TransportFault
from benchmark.simulation.step import Exchange

FIRST_BACK_OFF = 0.5
LONGEST_BACK_OFF = 30
SECONDS_WITHOUT_CONNECTION = 4
SECONDS_OF_FAULTS = 10
"""After this long, a short request is sent to see whether the server answers at all."""


class Gate:
    """Stands between a model and its endpoint. Subclass it to hold limits; raise from any method to interrupt."""

    def attempt(self) -> AbstractContextManager[object]:
        """Held around each request, and never during a back-off. Time spent entering it is no part of the latency."""
        return nullcontext()

    def back_off(self, seconds: float, fault: TransportFault) -> None:
        """Wait before the next attempt. `str(fault)` says why."""
        time.sleep(seconds)

    def busy_for(self, seconds: float) -> float:
        """How long the server has turned every request away, given that it has this one for so many seconds."""
        return seconds

    def settle(self, exchange: Exchange) -> None:
        """Is told of each reply, after its attempt."""


def with_retries(
    send: Callable[[], Exchange], probe: Callable[[], Exchange], gate: Gate, config: ModelConfig
) -> Exchange:
    """Send a request until it is answered. A busy server uses up no attempt.

    probe: sends a short request that has nothing of this one's conversation. If that fails in the same way, the fault
           meets every request, and Unavailable is raised. A fault of this request alone raises Rejected or GaveUp.
    """
    attempts, failures, is_probed = config.attempts, 0, False
    began = failing_since = time.monotonic()
    retries = 0
    while True:
        try:
            return replace(_through(gate, send), retries=retries)
        except Rejected as error:
            if _meets_every_request(error, probe, gate):
                is_address = error.status in (404, 405) or (error.status or 400) < 400
                raise Unavailable(str(error), error.status, "endpoint" if is_address else "agent") from None
            raise
        except Busy as error:
            fault: TransportFault = error
            if gate.busy_for(time.monotonic() - began) > config.patience:
                message = f"The server has turned every request away for {config.patience:g} s ({fault})"
                raise Unavailable(message, fault.status) from None
        except TransportFault as error:
            fault, failures = error, failures + 1
            failing_since = time.monotonic() if failures == 1 else failing_since
            patience = SECONDS_WITHOUT_CONNECTION if isinstance(fault, NoConnection) else SECONDS_OF_FAULTS
            is_lasting = not is_probed and not fault.wait and time.monotonic() - failing_since > patience
            if is_lasting or failures >= attempts:
                is_probed = not isinstance(fault, NoConnection)
                if not is_probed or _meets_every_request(fault, probe, gate):
                    raise Unavailable(f"The server is down ({fault})", fault.status) from None
            if failures >= attempts:
                raise GaveUp(f"Gave up after attempt {attempts}: {fault}", fault.status) from None
        if (fault.wait or 0) > config.patience:
            raise Unavailable(f"The server asks for a wait of {fault.wait:.0f} s ({fault})", fault.status)
        jittered = min(FIRST_BACK_OFF * 2 ** min(retries, 10), LONGEST_BACK_OFF) * random.uniform(0.5, 1)
        gate.back_off(jittered if fault.wait is None else fault.wait, fault)
        retries += 1


def _through(gate: Gate, send: Callable[[], Exchange]) -> Exchange:
    with gate.attempt():
        exchange = send()
    gate.settle(exchange)
    return exchange


def _meets_every_request(fault: ModelError, probe: Callable[[], Exchange], gate: Gate) -> bool:
    try:
        _through(gate, probe)
    except ModelError as other:
        return type(other) is type(fault) and other.status == fault.status
    return False
