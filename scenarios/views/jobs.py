"""Uploading scenarios, generating and proving suites, and the page that follows each."""

from contextlib import suppress

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST
from kombu.exceptions import OperationalError

from accounts.access import requires, signed_in_user
from accounts.models import Role
from benchmark.formats.containers import DOCUMENT_SUFFIXES
from benchmark.site.paging import page_of
from scenarios.forms.fields import open_suite_names
from scenarios.forms.generating import GenerateSuiteForm
from scenarios.forms.scenarios import UploadForm
from scenarios.jobs import new_generation, new_import, new_proof, requeue, work_on
from scenarios.models import Job, Suite, SuiteVersion
from scenarios.tasks import work_on_job

IMPORTED_AT_ONCE_BYTES = 5 * 2**20


@requires(Role.RESEARCHER)
def upload(request: HttpRequest) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        uploads = form.cleaned_data["uploads"]
        job = new_import(uploads, form.destination(), form.start_time(), signed_in_user(request))
        is_unpacked = all(upload.name.lower().endswith(DOCUMENT_SUFFIXES) for upload in uploads)
        if is_unpacked and sum(upload.size for upload in uploads) <= IMPORTED_AT_ONCE_BYTES:
            work_on(job.pk)
        else:
            _send(job)
        return redirect(job)
    context = {
        "form": form,
        "heading": "Upload scenarios",
        "summary": "A scenario that is here already changes nothing, and a changed one becomes a new version.",
        "action": "Upload",
        "back": reverse("scenarios"),
        "suite_names": open_suite_names(),
    }
    return render(request, "scenarios/form.html", context)


@requires(Role.RESEARCHER)
def generate(request: HttpRequest) -> HttpResponse:
    form = GenerateSuiteForm(request.POST or None)
    if form.is_valid():
        job = new_generation(form.order(), signed_in_user(request))
        _send(job)
        return redirect(job)
    context = {
        "form": form,
        "heading": "Generate a suite",
        "summary": "Fresh scenarios in fresh worlds, which no model can have trained on.",
        "action": "Generate",
        "back": reverse("suites"),
    }
    return render(request, "scenarios/form.html", context)


@require_POST
def prove(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    job = new_proof(get_object_or_404(SuiteVersion, suite__pk=pk, number=number), signed_in_user(request))
    _send(job)
    return redirect(job)


@require_http_methods(["GET", "HEAD", "POST"])
def job(request: HttpRequest, pk: int) -> HttpResponse:
    """A POST starts a stalled job again."""
    shown = get_object_or_404(Job.objects.exclude(kind=Job.Kind.TRACES), pk=pk)
    if request.method == "POST":
        if requeue(shown):
            _send(shown)
        return redirect(shown)
    result = shown.result or {}
    files = result["refusals"] + result["scenarios"] if "refusals" in result else []
    context = {
        "job": shown,
        "result": result,
        "suite": Suite.objects.filter(name=result.get("suite", "")).first(),
        "page": page_of(request, files),
    }
    return render(request, "scenarios/job.html", context)


def _send(job: Job) -> None:
    # If the broker is down, the job's page says that it has stalled and offers to start it again.
    with suppress(OperationalError):
        work_on_job.delay(job.pk)
