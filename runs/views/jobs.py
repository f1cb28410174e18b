"""The progress of any job, for whichever page shows it."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from runs.lifecycle.progress import NO_WORKER
from runs.models import Worker
from scenarios import jobs
from scenarios.models import Job


@require_safe
def progress(request: HttpRequest, pk: int) -> HttpResponse:
    """A fragment. Once the job is over, it has the page reload."""
    job = get_object_or_404(Job.objects.defer("result", "options"), pk=pk)
    if job.is_over:
        return HttpResponseClientRefresh()
    no_worker = NO_WORKER if job.lease is None and not Worker.objects.alive().exists() else ""
    return render(request, "scenarios/partials/job_progress.html", {"job": job, "no_worker": no_worker})


@require_POST
def cancel(request: HttpRequest, pk: int) -> HttpResponse:
    """Cancel the job, and have the page that asked reload."""
    jobs.cancel(get_object_or_404(Job, pk=pk))
    return HttpResponseClientRefresh()
