"""Uploaded traces wait for a worker, because a result folder is large and its judge may be a model."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from celery import shared_task
from django.core.files.uploadedfile import UploadedFile
from kombu.exceptions import OperationalError

from accounts.models import User
from benchmark.formats.containers import DOCUMENT_SUFFIXES
from benchmark.simulation import Json
from runs.exchange.importing import TraceImport, import_traces
from runs.models import Agent
from scenarios.jobs import new_upload, uploads_of, work_on
from scenarios.models import Job

IMPORTED_AT_ONCE_BYTES = 5 * 2**20


def start_import(uploads: Sequence[UploadedFile[bytes]], order: TraceImport, author: User) -> Job:
    """A few traces that need no model are imported before this returns."""
    options = {"suite": order.suite, "agent": order.agent, "trust": order.trust}
    job = new_upload(Job.Kind.TRACES, options | {"judge": order.judge and order.judge.pk}, uploads, author)
    is_unpacked = all((upload.name or "").lower().endswith(DOCUMENT_SUFFIXES) for upload in uploads)
    asks_a_model = order.judge is not None and order.judge.kind == Agent.Kind.MODEL
    if is_unpacked and not asks_a_model and sum(upload.size or 0 for upload in uploads) <= IMPORTED_AT_ONCE_BYTES:
        work_on_traces(job.pk)
    else:
        send(job)
    job.refresh_from_db()
    return job


def send(job: Job) -> None:
    # If the broker is down, the job's page says that it has stalled and offers to start it again.
    with suppress(OperationalError):
        work_on_traces.delay(job.pk)


@shared_task  # type: ignore[untyped-decorator]
def work_on_traces(job_id: int) -> None:
    work_on(job_id, _import)


def _import(job: Job, on_progress: Callable[[int], None]) -> Json:
    order = TraceImport(**job.options | {"judge": Agent.objects.filter(pk=job.options["judge"]).first()})
    return import_traces(uploads_of(job), order, job.author, on_progress).to_dict()
