from typing import Any

from django.apps import AppConfig
from django.conf import settings
from django.db.models.signals import post_save


class RunsConfig(AppConfig):
    name = "runs"

    def ready(self) -> None:
        """Accounts know nothing of the gateway, so it listens for changes to people."""
        post_save.connect(_revoke_urls_of, settings.AUTH_USER_MODEL)


def _revoke_urls_of(instance: Any, created: bool, update_fields: frozenset[str] | None, **_signal: object) -> None:
    if (
        not created
        and update_fields != frozenset({"last_login"})
        and not (instance.is_active and instance.is_researcher)
    ):
        # Imported here, so that a command which saves nobody does not load the gateway.
        from runs.gateway.secret_urls import revoke_orphaned_urls

        revoke_orphaned_urls()
