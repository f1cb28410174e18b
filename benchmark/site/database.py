"""Brings the database up to date before a command uses it."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

MIGRATION_LOCK = 0x52656865  # Any number will do, so long as every process uses the same.


def prepare_database(*, migrate: bool = True) -> None:
    with _one_process_at_a_time():
        if migrate and _is_behind():
            call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
    connection.close()


def _is_behind() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


@contextmanager
def _one_process_at_a_time() -> Iterator[None]:
    if connection.vendor == "sqlite":
        settings.HOME.mkdir(mode=0o700, parents=True, exist_ok=True)
        # The first connection is made under the lock too: the switch to WAL does not wait for a busy file.
        with FileLock(settings.HOME / "migrate.lock"):
            connection.ensure_connection()
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [MIGRATION_LOCK])
