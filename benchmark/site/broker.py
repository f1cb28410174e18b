"""Waking workers through the broker, and whether Redis answers."""

import logging

from django.conf import settings
from django.core.management import CommandError
from django.db import transaction
from kombu.exceptions import OperationalError

from benchmark.site.celery import app

logger = logging.getLogger(__name__)


def wake_workers(count: int = 1) -> None:
    """Send `count` messages once the transaction commits. If they are lost, the workers' next sweep finds the work."""

    def send() -> None:
        try:
            for _ in range(count):
                app.send_task(settings.WAKE_UP_TASK, retry=False)
        except OperationalError as error:
            logger.warning("The broker cannot be reached, so the work waits for a worker's next sweep: %s", error)

    transaction.on_commit(send)


def redis_fault() -> str | None:
    """None if it answers, or if the installation has no Redis."""
    if not settings.REDIS_URL:
        return None
    import redis  # Slow to import, and most installations never need it.

    try:
        with redis.Redis.from_url(settings.REDIS_URL, socket_timeout=2, socket_connect_timeout=2) as client:
            client.ping()
    except (redis.RedisError, TypeError, ValueError) as error:  # The last two are for a wrong option in the URL.
        return str(error)
    return None


def require_broker() -> None:
    """A worker that has started waits out any outage, which would also hide a wrong address for ever."""
    if fault := redis_fault():
        raise CommandError(f"Cannot reach Redis at REDIS_URL: {fault}")
