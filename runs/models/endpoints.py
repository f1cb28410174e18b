"""Where models are served, with which key, and how hard they may be pressed."""

import os
from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models
from django.urls import reverse
from django.utils.text import capfirst

from accounts.encryption import KeyUnavailable, decrypt, encrypt
from benchmark.agents.providers.config import plain_url
from benchmark.agents.providers.protocols import PROTOCOLS
from benchmark.site.addresses import is_http_address

KEY_VARIABLE_RULE = RegexValidator(
    r"\A[A-Za-z_][A-Za-z0-9_]*_API_KEY\Z", "Name an environment variable that ends in _API_KEY, such as OPENAI_API_KEY."
)


def check_base_url(url: str) -> None:
    if not is_http_address(url):
        raise ValidationError("Write the base URL like http://127.0.0.1:8080/v1 or https://api.example.org/v1.")
    try:
        plain_url(url)
    except ValueError as error:
        raise ValidationError(f"{capfirst(str(error))}.") from None


def protocol_choices() -> list[tuple[str, str]]:
    """A function, so that a new protocol needs no migration."""
    return [(protocol.name, protocol.title) for protocol in PROTOCOLS.values()]


class Endpoint(models.Model):
    name = models.CharField(max_length=200, unique=True)
    protocol = models.CharField(max_length=20, choices=protocol_choices, default="openai")
    base_url = models.CharField("base URL", max_length=500, blank=True, validators=[check_base_url])
    """Empty for the address of the protocol's own maker."""
    encrypted_key = models.TextField(blank=True, editable=False)
    key_variable = models.CharField(max_length=100, blank=True, validators=[KEY_VARIABLE_RULE])
    concurrency = models.PositiveIntegerField(default=8, validators=[MinValueValidator(1), MaxValueValidator(10_000)])
    requests_per_minute = models.PositiveIntegerField(null=True, blank=True, validators=[MinValueValidator(1)])
    timeout = models.FloatField(default=300, validators=[MinValueValidator(1), MaxValueValidator(3600)])
    stream = models.BooleanField(default=False)
    next_call_at = models.DateTimeField(null=True, editable=False)
    """No call starts before this. Each call moves it, to keep to the rate limit."""

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def save(self, **options: Any) -> None:
        if self.pk and Endpoint.objects.filter(pk=self.pk, encrypted_key=self.encrypted_key).exclude(
            base_url=self.base_url, protocol=self.protocol
        ):
            # Or whoever can edit the address could have the key sent to a server of their own.
            self.encrypted_key = ""
        super().save(**options)

    def get_absolute_url(self) -> str:
        return reverse("runs:endpoint", args=[self.pk])

    @property
    def connection(self) -> tuple[object, ...]:
        """All that decides where and how a request is sent."""
        return self.protocol, self.base_url, self.encrypted_key, self.key_variable, self.timeout, self.stream

    def set_key(self, key: str) -> None:
        self.encrypted_key = encrypt(key)

    def read_key(self) -> str | None:
        """For the process that calls the model, and for nobody else."""
        if self.encrypted_key:
            return decrypt(self.encrypted_key)
        if not self.key_variable:
            return None
        if not (key := os.environ.get(self.key_variable, "").strip()):
            raise KeyUnavailable(f"{self.key_variable} is not set in the worker's environment")
        return key


class CallSlot(models.Model):
    """A model call in flight. It lapses with its worker's heartbeat."""

    id = models.UUIDField(primary_key=True)
    endpoint = models.ForeignKey(Endpoint, models.CASCADE, related_name="slots")
    run = models.ForeignKey("runs.Run", models.CASCADE, null=True, related_name="slots")
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"a call to {self.endpoint}"
