"""Workers, as their heartbeats show them."""

from typing import Self

from django.db import models
from django.db.models.functions import Now


class WorkerQuerySet(models.QuerySet["Worker"]):
    def alive(self) -> Self:
        return self.filter(alive_until__gt=Now())


class Worker(models.Model):
    """One worker process. Times are the database's, so the machines' clocks need not agree."""

    id = models.UUIDField(primary_key=True)
    name = models.CharField(max_length=300)
    threads = models.PositiveIntegerField()
    alive_until = models.DateTimeField()

    objects = WorkerQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name
