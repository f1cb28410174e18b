"""A regrade, and the verdict that it would give each episode. Nothing changes until it is applied."""

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from runs.models.agents import Agent
from runs.models.episodes import EpisodeQuerySet, StoredEpisode
from runs.models.runs import Run, Spending
from runs.models.verdicts import FORMAT, StoredVerdict
from scenarios.models import Job, ScenarioVersion
from scenarios.models.fields import CompressedJSONField


class Regrade(Spending):
    """Of a run, or of one episode. It spends on the questions that its judge has not answered before."""

    class Checks(models.TextChoices):
        SAME = "same", "As last graded"
        LATEST = "latest", "Each scenario's latest version"
        SUITE = "suite", "The suite's newest version, and move the run to its leaderboard"
        PLAYED = "played", "The version that was played"

    class State(models.TextChoices):
        PREVIEWING = "previewing"
        PREVIEWED = "previewed"
        APPLYING = "applying"
        APPLIED = "applied"

    run = models.ForeignKey(Run, models.CASCADE, null=True, blank=True, related_name="regrades")
    episode = models.ForeignKey(StoredEpisode, models.CASCADE, null=True, blank=True, related_name="regrades")
    policy = models.CharField(max_length=20, blank=True)
    """Left empty, each episode keeps its own."""
    keeps_judge = models.BooleanField(default=True)
    judge = models.ForeignKey(Agent, models.PROTECT, null=True, blank=True, related_name="+")
    checks = models.CharField(max_length=20, choices=Checks, default=Checks.SAME)

    state = models.CharField(max_length=20, choices=State, default=State.PREVIEWING)
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"Regrade of {self.run or self.episode}"

    def get_absolute_url(self) -> str:
        return reverse("runs:regrade", args=[self.pk])

    @property
    def episodes(self) -> EpisodeQuerySet:
        finished = StoredEpisode.objects.filter(state=StoredEpisode.State.FINISHED)
        return finished.filter(run=self.run_id) if self.run_id else finished.filter(pk=self.episode_id or 0)

    @property
    def is_at_work(self) -> bool:
        return self.state in (self.State.PREVIEWING, self.State.APPLYING)

    @property
    def job(self) -> Job | None:
        """The latest job that previewed or applied it."""
        return Job.objects.last_on(Job.Kind.REGRADE, self.pk)


class Regraded(models.Model):
    """One episode's part in a regrade. `replaces` was its current verdict at the time of the preview."""

    class Fate(models.TextChoices):
        PROPOSED = "proposed"
        APPLIED = "applied"
        OUTDATED = "outdated"

    regrade = models.ForeignKey(Regrade, models.CASCADE, related_name="results", db_index=False)
    episode = models.ForeignKey(StoredEpisode, models.CASCADE, related_name="+")
    replaces = models.ForeignKey(StoredVerdict, models.CASCADE, related_name="+")
    before = models.CharField(max_length=20)
    after = models.CharField(max_length=20)
    overridden = models.BooleanField()
    """A person's verdict stands, whatever `after` is."""
    message = models.TextField(blank=True)
    needs_rerun = models.TextField(blank=True)
    """Why grading alone cannot answer for this episode."""
    fate = models.CharField(max_length=20, choices=Fate, default=Fate.PROPOSED)

    judge = models.ForeignKey(Agent, models.PROTECT, null=True, blank=True, related_name="+")
    version = models.ForeignKey(ScenarioVersion, models.PROTECT, related_name="+")
    format = models.PositiveSmallIntegerField(default=FORMAT)
    verdict = CompressedJSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["regrade", "episode"], name="regraded_once")]

    def __str__(self) -> str:
        return f"Episode {self.episode_id}: {self.before} to {self.after}"
