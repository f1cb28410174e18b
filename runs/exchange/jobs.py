"""Uploaded traces wait for a worker, because a result folder is large and its judge may be a model."""

from collections.abc import Sequence

from django.core.files.uploadedfile import UploadedFile

from accounts.models import User
from benchmark.simulation import Json
from runs.exchange.trace_import import TraceImport, import_traces
from runs.models import Agent
from scenarios import jobs
from scenarios.models import Job


def start_import(uploads: Sequence[UploadedFile[bytes]], order: TraceImport, author: User) -> Job:
    """A few traces that need no model are imported before this returns."""
    options: dict[str, Json] = {"suite": order.suite, "agent": order.agent, "trust": order.trust}
    options["judge"] = order.judge and order.judge.pk
    asks_a_model = order.judge is not None and order.judge.kind == Agent.Kind.MODEL
    here = jobs.is_quick(uploads) and not asks_a_model
    return jobs.start(Job.Kind.TRACES, author, options=options, uploads=uploads, here=here)


def traces_job(job: Job, progress: jobs.JobProgress) -> Json:
    """Import the job's uploads as one run."""
    order = TraceImport(**job.options | {"judge": Agent.objects.filter(pk=job.options["judge"]).first()})
    return import_traces(jobs.uploads_of(job), order, job.author, progress).to_dict()
