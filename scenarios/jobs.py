"""Starting and doing the work that a page would wait too long for. Doing a job twice does no harm."""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict
from datetime import datetime
from io import BytesIO
from typing import IO

from celery import Task
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils import timezone
from kombu.exceptions import OperationalError

from accounts.models import User
from benchmark.formats.containers import DOCUMENT_SUFFIXES
from benchmark.simulation import InputError, Json
from scenarios.generation import GenerationRequest, generate
from scenarios.imports import Destination, import_scenarios
from scenarios.models import Job, SuiteVersion
from scenarios.models.fields import storable
from scenarios.proofs import prove_the_rest

logger = logging.getLogger(__name__)
SECONDS_BETWEEN_SAVES = 0.5
QUICK_BYTES = 5 * 2**20


def new_import(
    uploads: Sequence[UploadedFile[bytes]], destination: Destination, start: datetime | None, author: User
) -> Job:
    options = {"destination": asdict(destination), "start": start and start.isoformat()}
    return new_upload(Job.Kind.IMPORT, options, uploads, author)


@transaction.atomic
def new_upload(kind: str, options: Json, uploads: Sequence[UploadedFile[bytes]], author: User) -> Job:
    job = Job.objects.create(kind=kind, options=options, author=author)
    for upload in uploads:
        job.files.create(name=storable(upload.name or ""), content=upload.read())
    return job


def new_generation(order: GenerationRequest, author: User) -> Job:
    return Job.objects.create(kind=Job.Kind.GENERATE, options=asdict(order), total=order.size, author=author)


def new_proof(suite: SuiteVersion, author: User) -> Job:
    options = {"name": suite.suite.name, "suite_version": suite.pk}
    return Job.objects.create(kind=Job.Kind.PROVE, options=options, total=suite.unproved.count(), author=author)


def work_on(job_id: int, work: Callable[[Job, Callable[[int], None]], Json] | None = None) -> None:
    """`work` is for a kind of job that another app does."""
    if not _update(job_id, Job.State.QUEUED, state=Job.State.RUNNING):
        return
    job = Job.objects.get(pk=job_id)
    work = work or {"import": _import, "generate": _generate, "prove": _prove}[job.kind]
    saved = time.monotonic()

    def on_progress(done: int) -> None:
        nonlocal saved
        if time.monotonic() - saved > SECONDS_BETWEEN_SAVES:
            saved = time.monotonic()
            _update(job_id, Job.State.RUNNING, done=done)

    try:
        outcome = {"state": Job.State.FINISHED, "result": work(job, on_progress)}
    except InputError as error:
        outcome = {"state": Job.State.FAILED, "fault": storable(str(error))}
    except Exception:
        logger.exception("Job %s failed", job_id)
        outcome = {"state": Job.State.FAILED, "fault": "Rehearsal met a fault of its own. Its log has the details"}
    # It is queued if it seemed to have stalled, and somebody started it again.
    if _update(job_id, Job.State.RUNNING, Job.State.QUEUED, **outcome):
        job.files.all().delete()


def is_quick(uploads: Sequence[UploadedFile[bytes]]) -> bool:
    """Whether a page can wait for them. An archive may unpack to any size."""
    is_unpacked = all((upload.name or "").lower().endswith(DOCUMENT_SUFFIXES) for upload in uploads)
    return is_unpacked and sum(upload.size or 0 for upload in uploads) <= QUICK_BYTES


def send(task: Task, job: Job) -> None:
    # If the broker is down, the job's page says that it has stalled and offers to start it again.
    with suppress(OperationalError):
        task.delay(job.pk)


def requeue(job: Job) -> bool:
    return job.is_stalled and _update(job.pk, job.state, state=Job.State.QUEUED, done=0)


def _update(job_id: int, /, *if_states: str, **values: Json) -> bool:
    return bool(Job.objects.filter(pk=job_id, state__in=if_states).update(**values, updated_at=timezone.now()))


def _import(job: Job, on_progress: Callable[[int], None]) -> Json:
    start = job.options["start"] and datetime.fromisoformat(job.options["start"])
    destination = Destination(**job.options["destination"])
    return import_scenarios(uploads_of(job), destination, job.author, start=start, on_progress=on_progress).to_dict()


def uploads_of(job: Job) -> Iterator[IO[bytes]]:
    for pk in job.files.order_by("pk").values_list("pk", flat=True):
        stored = job.files.get(pk=pk)
        upload = BytesIO(stored.content)
        upload.name = stored.name
        yield upload


def _generate(job: Job, on_progress: Callable[[int], None]) -> Json:
    return generate(GenerationRequest(**job.options), job.author, on_progress)


def _prove(job: Job, on_progress: Callable[[int], None]) -> Json:
    return prove_the_rest(SuiteVersion.objects.get(pk=job.options["suite_version"]), on_progress)
