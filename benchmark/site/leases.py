"""What the leases on episodes and on jobs have in common."""

from datetime import timedelta

from django.conf import settings
from django.db.models import Expression
from django.db.models.functions import Now

MOST_LAPSES = 5
"""Work whose lease runs out this often is given up, so that it cannot bring down one worker after another."""


def expiry(seconds: float = 0) -> Expression:
    """When a lease that is taken now runs out, by the database's clock. It lasts `LEASE_SECONDS` by default."""
    return Now() + timedelta(seconds=seconds or settings.LEASE_SECONDS)
