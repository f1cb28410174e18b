"""Uploaded traces wait for a worker, because a result folder is large and its judge may be a model."""

from collections.abc import Callable, Sequence

from celery import shared_task
from django.core.files.uploadedfile import UploadedFile

from accounts.models import User
from benchmark.simulation import Json
from runs.exchange.trace_import import TraceImport, import_traces
from runs.models import Agent
from scenarios.jobs import is_quick, new_upload, send, uploads_of, work_on
from scenarios.models import Job


def start_import(uploads: Sequence[UploadedFile[bytes]], order: TraceImport, author: User) -> Job:
    """A few traces that need no model are imported before this returns."""
    options = {"suite": order.suite, "agent": order.agent, "trust": order.trust}
    job = new_upload(Job.Kind.TRACES, options | {"judge": order.judge and order.judge.pk}, uploads, author)
    asks_a_model = order.judge is not None and order.judge.kind == Agent.Kind.MODEL
    if is_quick(uploads) and not asks_a_model:
        work_on_traces(job.pk)
    else:
        send(work_on_traces, job)
    job.refresh_from_db()
    return job


@shared_task  # type: ignore[untyped-decorator]
def work_on_traces(job_id: int) -> None:
    work_on(job_id, _import)


def _import(job: Job, on_progress: Callable[[int], None]) -> Json:
    order = TraceImport(**job.options | {"judge": Agent.objects.filter(pk=job.options["judge"]).first()})
    return import_traces(uploads_of(job), order, job.author, on_progress).to_dict()
