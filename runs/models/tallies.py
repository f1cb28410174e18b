"""Finished runs, added up once for every web process. A row can be deleted at any time: a worker writes it again."""

from django.db import models

from runs.models.runs import Run
from scenarios.models.fields import CompressedJSONField


class StoredTallies(models.Model):
    run = models.OneToOneField(Run, models.CASCADE, related_name="stored_tallies")
    changes = models.PositiveBigIntegerField()
    """The run's count of changes when it was added up."""
    product_version = models.CharField(max_length=50)
    """No other release reads it, since that may count differently."""
    body = CompressedJSONField()

    def __str__(self) -> str:
        return f"Tallies of run {self.run_id}"
