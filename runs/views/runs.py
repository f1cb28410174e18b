from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST, require_safe

from accounts.access import signed_in_user
from benchmark.simulation import InputError
from benchmark.site.paging import page_of
from runs.episodes.suite_upgrade import newer_version
from runs.forms.filters import GridFilter, RunFilter
from runs.lifecycle import controls
from runs.lifecycle.progress import Progress, counts_in
from runs.models import Run
from runs.results import run_grid


class CapForm(forms.Form):
    cost_cap = forms.FloatField(
        label="Cost cap in dollars", min_value=0, required=False, widget=forms.NumberInput({"hx-preserve": True})
    )


@require_safe
def run_list(request: HttpRequest) -> HttpResponse:
    filters = RunFilter(request.GET, Run.objects.select_related("suite_version__suite").prefetch_related("agents"))
    page = page_of(request, filters.qs, 25)
    known = counts_in(list(page))
    rows = [Progress(run, known) for run in page]
    context = {"filters": filters, "page": page, "rows": rows, "is_live": any(row.is_live for row in rows)}
    return render(request, "runs/runs.html", context)


@require_safe
def run_page(request: HttpRequest, pk: int) -> HttpResponse:
    run = get_object_or_404(Run.objects.select_related("suite_version__suite"), pk=pk)
    progress, filters = Progress(run), GridFilter(request.GET, run)
    episodes, asked = filters.qs, filters.form.cleaned_data
    agents = [agent for agent, _ in progress.by_agent if asked.get("agent") in (None, agent)]
    page = page_of(
        request,
        run_grid.places(run, episodes, are_rare=bool(asked.get("status") or asked.get("earlier"))),
        run_grid.rows_per_page(len(agents) * run.repeats),
    )
    rows = run_grid.rows(episodes, list(page), agents)
    context = {
        "run": run,
        "progress": progress,
        "filters": filters,
        "page": page,
        "agents": agents,
        "rows": rows,
        "is_cut": sum(len(cell) for row in rows for cell in row.cells) == run_grid.MOST_MARKS,
        "overriding_splits": [split for split in run.suite_version.splits.all() if split.settings],
        "why_unplayable": controls.why_unplayable(run),
        "outdated_agents": controls.outdated_agents(run) if run.pause_link or progress.errors else [],
        "newer_version": newer_version(run),
        "replaced": run.episodes.filter(counted=False, origin="imported").count(),
        "cap_form": CapForm(initial={"cost_cap": run.cost_cap}),
    }
    return render(request, "runs/run.html", context)


@require_POST
def control_run(request: HttpRequest, pk: int, action: str) -> HttpResponse:
    run = get_object_or_404(Run, pk=pk)
    match action:
        case "pause":
            controls.pause(run.pk, f"Paused by {signed_in_user(request).username}.")
        case "cancel":
            controls.cancel(run)
        case "resume":
            _resume(request, run)
        case "retry":
            _retry(request, run)
        case _:
            raise Http404
    return redirect(run)


def _retry(request: HttpRequest, run: Run) -> None:
    try:
        count = controls.retry_errors(run)
        messages.success(request, f"{count:,} episode{pluralize(count)} will be tried again.")
    except InputError as error:
        messages.error(request, f"Not retried: {error}.")


def _resume(request: HttpRequest, run: Run) -> None:
    form = CapForm(request.POST)
    try:
        if not form.is_valid():
            raise InputError("the cap has to be an amount of dollars")
        if "cost_cap" in request.POST:
            controls.set_cost_cap(run, form.cleaned_data["cost_cap"])
        controls.resume(run)
    except InputError as error:
        messages.error(request, f"Not resumed: {error}.")
