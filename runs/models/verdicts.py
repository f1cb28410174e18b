"""Every verdict that an episode has had, and what judges have answered."""

from django.conf import settings
from django.db import models
from django.utils import timezone

from benchmark.grading import Verdict
from runs.models.agents import Agent
from runs.models.episodes import StoredEpisode
from scenarios.models import ScenarioVersion
from scenarios.models.fields import CompressedJSONField

FORMAT = 1


class StoredVerdict(models.Model):
    """Made only by `runs.lifecycle.recording.store_verdict`, which keeps the episode's summary in step."""

    class Source(models.TextChoices):
        RULE = "rule"
        JUDGE = "judge"
        PERSON = "person"

    episode = models.ForeignKey(StoredEpisode, models.CASCADE, related_name="verdicts")
    is_current = models.BooleanField(default=True)
    outcome = models.CharField(max_length=20)
    policy = models.CharField(max_length=20)
    judge = models.ForeignKey(Agent, models.PROTECT, null=True, blank=True, related_name="judged_verdicts")
    version = models.ForeignKey(ScenarioVersion, models.PROTECT, related_name="verdicts")
    """The one whose checks were applied. After a regrade it may be newer than the episode's."""
    source = models.CharField(max_length=20, choices=Source)
    reason = models.TextField(blank=True)
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    format = models.PositiveSmallIntegerField(default=FORMAT)
    body = CompressedJSONField()

    class Meta:
        verbose_name = "verdict"
        ordering = ["-pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["episode"], condition=models.Q(is_current=True), name="one_current_verdict"
            ),
            models.CheckConstraint(
                condition=~models.Q(source="person") | ~models.Q(reason=""), name="an_override_has_a_reason"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.outcome} for episode {self.episode_id}"

    def load(self) -> Verdict:
        return Verdict.from_dict(self.body)


class JudgeAnswer(models.Model):
    configuration = models.CharField(max_length=64)
    """A digest of the judge's address, model, settings and prompts."""
    question = models.CharField(max_length=64)
    answer = CompressedJSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["configuration", "question"], name="judge_answer_unique")]

    def __str__(self) -> str:
        return self.question
