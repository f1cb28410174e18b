from collections.abc import Callable

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from accounts.access import requires, signed_in_user
from accounts.models import Role
from benchmark.formats.gaia2.losses import losses_of
from benchmark.formats.gaia2.writing import obstacle_in
from benchmark.simulation import InputError
from benchmark.site.paging import page_of
from runs.episodes.visibility import episode_or_404
from runs.exchange import exports
from runs.exchange.downloads import download
from runs.exchange.forms import BundleUploadForm, TraceUploadForm
from runs.exchange.jobs import start_import
from runs.models import Run
from scenarios import jobs
from scenarios.loader import load_scenario
from scenarios.models import Job, ScenarioVersion, Suite, SuiteVersion
from scenarios.visibility import require_readable


@require_safe
def scenario_in_gaia2(request: HttpRequest, pk: int) -> HttpResponse:
    """What the file would leave out, before it is downloaded."""
    version = get_object_or_404(ScenarioVersion.objects.select_related("scenario"), pk=pk)
    require_readable(request, version)
    scenario = load_scenario(version)
    context = {"version": version, "obstacle": obstacle_in(scenario), "losses": list(losses_of(scenario))}
    return render(request, "runs/exchange/scenario.html", context)


@require_safe
def export_scenario(request: HttpRequest, pk: int) -> HttpResponseBase:
    version = get_object_or_404(ScenarioVersion, pk=pk)
    require_readable(request, version)
    return _download_or_back(request, lambda: exports.export_scenario(version), version.get_absolute_url())


@require_safe
def export_suite(request: HttpRequest, pk: int) -> HttpResponseBase:
    return download(request, exports.export_suite(get_object_or_404(SuiteVersion, pk=pk)))


@require_safe
def run_in_gaia2(request: HttpRequest, pk: int) -> HttpResponse:
    """Which episodes Gaia2's layouts would have no trace for, before one is downloaded."""
    run = get_object_or_404(Run, pk=pk)
    return render(request, "runs/exchange/run.html", {"run": run, "coverage": exports.coverage_in_gaia2(run)})


@require_safe
def export_run(request: HttpRequest, pk: int, kind: str) -> HttpResponseBase:
    run, chosen = get_object_or_404(Run, pk=pk), {name: request.GET.get(name, "") for name in ("agent", "status")}
    return _download_or_back(request, lambda: exports.export_run(run, kind, **chosen), run.get_absolute_url())


@require_safe
def export_episode(request: HttpRequest, pk: int, kind: str) -> HttpResponseBase:
    episode = episode_or_404(request, pk)
    return _download_or_back(request, lambda: exports.export_episode(episode, kind), episode.get_absolute_url())


def _download_or_back(request: HttpRequest, export: Callable[[], exports.Export], back: str) -> HttpResponseBase:
    try:
        return download(request, export())
    except InputError as error:
        messages.error(request, f"Not exported: {error}.")
        return redirect(back)


@requires(Role.RESEARCHER)
def upload_traces(request: HttpRequest) -> HttpResponse:
    form = TraceUploadForm(request.POST, request.FILES) if request.method == "POST" else TraceUploadForm()
    if form.is_valid():
        return redirect(start_import(form.cleaned_data["uploads"], form.order(), signed_in_user(request)))
    context = {
        "form": form,
        "heading": "Import traces",
        "summary": "Episodes that were played in ARE become a run here, to replay, regrade and rank.",
        "action": "Import",
        "back": reverse("runs:runs"),
        "suite_names": list(Suite.objects.values_list("name", flat=True)),
    }
    return render(request, "scenarios/form.html", context)


@require_safe
def trace_import(request: HttpRequest, pk: int) -> HttpResponse:
    job = get_object_or_404(Job, pk=pk, kind=Job.Kind.TRACES)
    result = job.result or {}
    page = page_of(request, result.get("refusals", []) + result.get("episodes", []))
    return render(request, "runs/exchange/import.html", {"job": job, "result": result, "page": page})


@requires(Role.RESEARCHER)
def upload_bundle(request: HttpRequest) -> HttpResponse:
    """A worker imports it."""
    form = BundleUploadForm(request.POST, request.FILES) if request.method == "POST" else BundleUploadForm()
    if form.is_valid():
        options, uploads = {"suite": form.cleaned_data["suite"]}, [form.cleaned_data["bundle"]]
        return redirect(jobs.start(Job.Kind.BUNDLE, signed_in_user(request), options=options, uploads=uploads))
    context = {
        "form": form,
        "heading": "Import a bundle",
        "summary": "An exact copy of another installation's results, with their scenarios. No model is called.",
        "action": "Import",
        "back": reverse("runs:runs"),
    }
    return render(request, "scenarios/form.html", context)


@require_safe
def bundle_import(request: HttpRequest, pk: int) -> HttpResponse:
    """Its progress, and then its report."""
    job = get_object_or_404(Job, pk=pk, kind=Job.Kind.BUNDLE)
    return render(request, "runs/exchange/bundle.html", {"job": job, "result": job.result})
