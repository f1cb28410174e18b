"""Episodes, added up once for every web process. A row can be deleted at any time: pages then only take longer."""

from functools import cache
from importlib.metadata import version

from django.db import models

from runs.models.runs import Run
from scenarios.models import SuiteVersion
from scenarios.models.fields import CompressedJSONField

FORMAT = 5


@cache
def release() -> str:
    """No other reads the tallies that this one stored, since it may count differently."""
    return f"{version('rehearsal')}/{FORMAT}"


class StoredTallies(models.Model):
    run = models.OneToOneField(Run, models.CASCADE, related_name="stored_tallies")
    changes = models.PositiveBigIntegerField()
    """The run's count of changes when it was added up."""
    product_version = models.CharField(max_length=50)
    statuses = CompressedJSONField(null=True)
    """Each agent's id and its episodes by status, for lists that need nothing else."""
    body = CompressedJSONField()

    def __str__(self) -> str:
        return f"Tallies of run {self.run_id}"


class SuiteTallies(models.Model):
    """The tallies of a suite version's runs that have ended, merged where one leaderboard row would pool them."""

    suite_version = models.OneToOneField(SuiteVersion, models.CASCADE, related_name="+")
    product_version = models.CharField(max_length=50)
    stored_at = models.DateTimeField(auto_now=True)
    changes = CompressedJSONField()
    """The id of each run that it holds, with that run's count of changes."""
    body = CompressedJSONField()

    def __str__(self) -> str:
        return f"Tallies of suite version {self.suite_version_id}"
