"""Imports, generation and proofs that were asked for on a page, and how far they are."""

from datetime import timedelta

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from scenarios.models.fields import CompressedJSONField

STALLED_AFTER = timedelta(seconds=60)


class Job(models.Model):
    class Kind(models.TextChoices):
        IMPORT = "import"
        GENERATE = "generate"
        PROVE = "prove"
        TRACES = "traces"

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        FINISHED = "finished"
        FAILED = "failed"

    kind = models.CharField(max_length=20, choices=Kind)
    options = CompressedJSONField()
    state = models.CharField(max_length=20, choices=State, default=State.QUEUED)
    done = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField(null=True)
    result = CompressedJSONField(null=True)
    fault = models.TextField(blank=True)
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    updated_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.kind} {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("runs:trace-import" if self.kind == self.Kind.TRACES else "scenario-job", args=[self.pk])

    @property
    def is_over(self) -> bool:
        return self.state in (self.State.FINISHED, self.State.FAILED)

    @property
    def is_stalled(self) -> bool:
        return not self.is_over and timezone.now() - self.updated_at > STALLED_AFTER


class JobFile(models.Model):
    """An upload waits in the database, because workers share no disk with web processes."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="files")
    name = models.CharField(max_length=255)
    content = models.BinaryField()

    def __str__(self) -> str:
        return self.name
