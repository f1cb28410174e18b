"""Importing scenarios, generating and proving suites, and the page that follows each."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST

from accounts.access import requires, signed_in_user
from accounts.models import Role
from benchmark.site.paging import page_of
from scenarios.forms.fields import open_suite_names
from scenarios.forms.generation import GenerateSuiteForm
from scenarios.forms.scenarios import UploadForm
from scenarios.jobs import is_quick, new_generation, new_import, new_proof, requeue, send, work_on
from scenarios.models import Job, Suite, SuiteVersion
from scenarios.tasks import work_on_job


@requires(Role.RESEARCHER)
def upload(request: HttpRequest) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        uploads = form.cleaned_data["uploads"]
        job = new_import(uploads, form.destination(), form.start_time(), signed_in_user(request))
        if is_quick(uploads):
            work_on(job.pk)
        else:
            send(work_on_job, job)
        return redirect(job)
    context = {
        "form": form,
        "heading": "Import scenarios",
        "summary": "A scenario that is here already changes nothing, and a changed one becomes a new version.",
        "action": "Import",
        "back": reverse("scenarios"),
        "suite_names": open_suite_names(),
    }
    return render(request, "scenarios/form.html", context)


@requires(Role.RESEARCHER)
def generate(request: HttpRequest) -> HttpResponse:
    form = GenerateSuiteForm(request.POST or None)
    if form.is_valid():
        job = new_generation(form.order(), signed_in_user(request))
        send(work_on_job, job)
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
    send(work_on_job, job)
    return redirect(job)


@require_http_methods(["GET", "HEAD", "POST"])
def job(request: HttpRequest, pk: int) -> HttpResponse:
    """A POST starts a stalled job again."""
    shown = get_object_or_404(Job.objects.exclude(kind=Job.Kind.TRACES), pk=pk)
    if request.method == "POST":
        if requeue(shown):
            send(work_on_job, shown)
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
