"""Outside systems: the one place where a name in a scenario is given an address."""

from typing import Any, cast

from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models
from django.urls import reverse

from accounts.encryption import KeyUnavailable, decrypt
from benchmark.outside import Address, OutsideFault
from benchmark.scenario.outside import NAME_PATTERN, SystemKind
from benchmark.simulation import Json
from scenarios.models.fields import CompressedJSONField

NAME_RULE = RegexValidator(NAME_PATTERN, "Use letters, digits, _ and -, starting with a letter.")


class OutsideSystem(models.Model):
    class Kind(models.TextChoices):
        MCP = "mcp", "MCP server"
        OPENENV = "openenv", "OpenEnv environment"
        CALENDAR_GYM = "calendar_gym", "Calendar Gym"

    name = models.CharField(max_length=30, unique=True, validators=[NAME_RULE])
    kind = models.CharField(max_length=20, choices=Kind, default=Kind.MCP)
    url = models.CharField("address", max_length=500)
    """Only admins see it, because many servers keep a secret in the path."""
    encrypted_token = models.TextField(blank=True, editable=False)
    concurrency = models.PositiveIntegerField(default=1, validators=[MinValueValidator(1), MaxValueValidator(1000)])
    timeout = models.FloatField(default=60, validators=[MinValueValidator(1), MaxValueValidator(600)])

    listing = CompressedJSONField(null=True, editable=False)
    """Its `tools` and `reads` as a scenario writes them, from the last test that worked."""
    tested_at = models.DateTimeField(null=True, editable=False)
    test_fault = models.TextField(blank=True, editable=False)
    holders = models.JSONField(default=dict, editable=False)
    """The lease of each episode that was let in, by its id. One that has lost that lease holds nothing."""

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def save(self, **options: Any) -> None:
        moved = OutsideSystem.objects.filter(pk=self.pk).exclude(url=self.url, kind=self.kind).first()
        if moved:
            self.listing, self.tested_at, self.test_fault = None, None, ""
            # Or whoever can edit the address could have the token sent to a server of their own.
            if moved.encrypted_token == self.encrypted_token:
                self.encrypted_token = ""
        super().save(**options)

    def get_absolute_url(self) -> str:
        return reverse("system", args=[self.pk])

    def address(self) -> Address:
        """With the token, for the process that connects. Raises OutsideFault."""
        try:
            token = decrypt(self.encrypted_token)
        except KeyUnavailable as error:
            raise OutsideFault(f"The token of the outside system {self.name} cannot be read. {error}.") from None
        return Address(self.name, cast(SystemKind, self.kind), self.url, token, self.timeout)

    def in_a_document(self) -> dict[str, Json]:
        """A scenario's `outside`."""
        return {"system": self.name, "kind": self.kind, **(self.listing or {})}
