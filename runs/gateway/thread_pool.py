"""Runs the gateway's work off the event loop, on threads that keep their SQLite connections."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from django.conf import settings
from django.db import connection

from benchmark.site.interruptions import OUTAGE
from runs.db.transactions import return_connection
from runs.gateway.refusals import Unavailable

Result = TypeVar("Result")

_threads = ThreadPoolExecutor(settings.WORKER_THREADS, "gateway")


async def in_thread(work: Callable[[], Result]) -> Result:
    def run() -> Result:
        try:
            return work()
        except OUTAGE:
            connection.close()
            raise Unavailable from None
        finally:
            return_connection()

    return await asyncio.get_running_loop().run_in_executor(_threads, run)
