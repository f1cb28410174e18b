from typing import Any

from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

STATES = {"running": "queued", "errored": "failed"}


def make_jobs(apps: Any, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Turn agents' tests and unfinished regrades into jobs, and queue again whatever was running without a lease."""
    database = schema_editor.connection.alias
    jobs = apps.get_model("scenarios", "Job").objects.using(database)

    def state_of(kind: str, subject: int, state: str) -> str:
        state = STATES.get(state, state)
        is_repeated = state == "queued" and jobs.filter(kind=kind, subject=subject, state="queued").exists()
        return "cancelled" if is_repeated else state

    jobs.filter(state="running").update(state="queued")
    for job in jobs.filter(kind="prove"):
        subject = job.options["suite_version"]
        jobs.filter(pk=job.pk).update(subject=subject, state=state_of("prove", subject, job.state))
    for check in apps.get_model("runs", "AgentCheck").objects.using(database).order_by("pk"):
        kind = f"{check.kind}_test"
        jobs.create(
            kind=kind,
            subject=check.agent_id,
            options={},
            state=state_of(kind, check.agent_id, check.state),
            result=check.result if check.state == "finished" else None,
            fault=check.error,
            updated_at=check.created_at,
        )
    regrades = apps.get_model("runs", "Regrade").objects.using(database)
    for regrade in regrades.filter(state__in=("previewing", "applying")):
        jobs.create(
            kind="regrade",
            subject=regrade.pk,
            options={},
            state="failed" if regrade.fault else "queued",
            fault=regrade.fault,
            author_id=regrade.author_id,
            updated_at=regrade.updated_at,
        )


class Migration(migrations.Migration):
    dependencies = [("runs", "0001_initial"), ("scenarios", "0002_job_leases")]

    # On its own, because PostgreSQL cannot alter a table in the transaction that changed its rows.
    operations = [migrations.RunPython(make_jobs)]
