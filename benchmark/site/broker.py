"""Whether Redis answers."""

from django.conf import settings
from django.core.management import CommandError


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
