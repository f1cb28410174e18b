"""Scenarios that are being written."""

import uuid
from typing import ClassVar

from django.conf import settings
from django.db import models, transaction
from django.urls import reverse
from django.utils.crypto import get_random_string

from benchmark.simulation import Json
from scenarios.models.fields import CompressedJSONField
from scenarios.models.scenarios import ScenarioVersion


class Conflict(Exception):
    """The draft was changed from another page since this one was opened."""


class OpenDrafts(models.Manager["Draft"]):
    def get_queryset(self) -> models.QuerySet["Draft"]:
        return super().get_queryset().filter(closed="")


class Draft(models.Model):
    """A closed one is kept out of sight, so that a page which still has it open can go on from it."""

    class Closed(models.TextChoices):
        PUBLISHED = "published"
        DISCARDED = "discarded"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    document = CompressedJSONField()
    """A scenario document that may be invalid, except that its events, reference and checks are lists of objects."""
    moves = CompressedJSONField(default=list)
    """The demonstration so far."""
    based_on = models.ForeignKey(ScenarioVersion, models.SET_NULL, null=True, blank=True, related_name="drafts")
    revision = models.PositiveIntegerField(default=0)
    writer = models.CharField(max_length=40, blank=True)
    """The stamp of the page that changed it last."""
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    updated_at = models.DateTimeField(auto_now=True)
    closed = models.CharField(max_length=20, choices=Closed, blank=True, default="", db_default="")

    objects: ClassVar[OpenDrafts] = OpenDrafts()
    with_closed: ClassVar[models.Manager["Draft"]] = models.Manager()

    class Meta:
        ordering = ["-updated_at"]

    def __str__(self) -> str:
        named = (self.document.get(key) for key in ("title", "name", "task"))
        return next((text[:100] for text in named if isinstance(text, str) and text.strip()), "New scenario")

    def get_absolute_url(self) -> str:
        return reverse("draft", args=[self.pk])

    @property
    def is_stored(self) -> bool:
        return not self._state.adding

    def new_stamp(self) -> str:
        """A page sends its stamp with every change. It may go on changing the draft until another page has."""
        return f"{self.revision}:{get_random_string(12)}"

    def close(self, published_as: ScenarioVersion | None = None) -> None:
        """Discard it, or record that it was published. Opened again, it is a draft of the version after that."""
        closed = self.Closed.PUBLISHED if published_as else self.Closed.DISCARDED
        self.change("", overwrite=True, closed=closed, based_on=published_as or self.based_on)

    @transaction.atomic
    def change(self, stamp: str, *, overwrite: bool = False, **fields: Json) -> None:
        stored = Draft.with_closed.select_for_update().filter(pk=self.pk).values_list("revision", "writer").first()
        revision, writer = stored or (0, "")
        if not overwrite and stamp.partition(":")[0] != str(revision) and not (stamp and stamp == writer):
            raise Conflict
        for name, value in fields.items():
            setattr(self, name, value)
        self.revision, self.writer = revision + 1, stamp[:40].replace("\x00", "")
        self.save(update_fields=[*fields, "revision", "writer", "updated_at"] if stored else None)
