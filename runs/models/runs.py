"""Runs: agents x suite x repeats."""

from django.conf import settings as site_settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from runs.models.agents import Agent
from scenarios.models import SuiteVersion


class Spending(models.Model):
    spent = models.FloatField(default=0)
    """Dollars for every priced model call."""
    unpriced_calls = models.PositiveIntegerField(default=0)

    class Meta:
        abstract = True

    @property
    def known_spent(self) -> float | None:
        """Unknown if no call had a price."""
        return None if self.unpriced_calls and not self.spent else self.spent


class Run(Spending):
    """Its spending covers all attempts, the judge and app agents."""

    class State(models.TextChoices):
        RUNNING = "running"
        PAUSED = "paused"
        CANCELLED = "cancelled"
        FINISHED = "finished"

    name = models.CharField(max_length=200, blank=True)
    suite_version = models.ForeignKey(SuiteVersion, models.PROTECT, related_name="runs")
    agents = models.ManyToManyField(Agent, related_name="runs")
    repeats = models.PositiveIntegerField(default=1)
    seed = models.PositiveIntegerField(default=0)
    """Of the first repeat. Each further repeat adds one."""
    settings = models.JSONField(default=dict)
    """Every field of `benchmark.Settings`, defaults included. A split's overrides show on its episodes."""
    judge = models.ForeignKey(Agent, models.PROTECT, null=True, blank=True, related_name="+")
    app_agent = models.ForeignKey(Agent, models.PROTECT, null=True, blank=True, related_name="+")
    """The model behind the app agents of Agent2Agent."""
    models_used = models.JSONField(default=list, blank=True)
    """Each model's role, address and settings as they were at launch. Never a key."""
    product_version = models.CharField(max_length=50)

    state = models.CharField(max_length=20, choices=State, default=State.RUNNING, db_index=True)
    pause_reason = models.TextField(blank=True)
    cost_cap = models.FloatField(null=True, blank=True)
    dearest_call = models.FloatField(null=True, blank=True)
    """What the cost cap sets aside for each call in flight."""

    author = models.ForeignKey(site_settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True, blank=True)
    changes = models.PositiveBigIntegerField(default=0)
    """Goes up whenever one of its episodes ends, is regraded or is queued again, so figures can be cached by it."""

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name or f"Run {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("runs:run", args=[self.pk])
