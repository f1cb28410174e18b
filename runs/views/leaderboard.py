"""The leaderboard's page, and the pass rates that the scenario library asks for."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from benchmark.simulation import InputError
from runs.models import Agent, Run, StoredEpisode
from runs.results.leaderboard.board import GRID_PAGE, leaderboard
from runs.results.leaderboard.charts import charts_of
from runs.results.leaderboard.entrants import by_setup, entrants_on
from runs.results.leaderboard.selection import BoardForm, NothingRun, suites_with_runs

MOST_VERSIONS = 200


@require_safe
def leaderboard_page(request: HttpRequest) -> HttpResponse:
    form, suites = BoardForm(request.GET), suites_with_runs()
    try:
        board = leaderboard(*form.chosen())
    except NothingRun:
        return render(request, "runs/results/leaderboard/nothing.html", {"suites": suites})
    except InputError as error:
        return render(
            request, "runs/results/leaderboard/nothing.html", {"suites": suites, "problem": str(error)}, status=404
        )
    form.offer(board)
    context = {
        "board": board,
        "form": form,
        "query": form.pinned_to(board),
        "suites": suites,
        "versions": suites.get(board["suite"]["name"], []),
        "has_models": Agent.objects.saved_models().exists(),
        "charts": charts_of(board),
        "page": Paginator(range(board["grid"]["size"]), GRID_PAGE).page(board["grid"]["page"]),
    }
    return render(request, "runs/results/leaderboard/leaderboard.html", context)


@require_safe
def leaderboard_of_run(request: HttpRequest, pk: int) -> HttpResponse:
    """Its setup is looked up on the click, because a regrade changes it."""
    suite = get_object_or_404(Run.objects.select_related("suite_version__suite"), pk=pk).suite_version
    setups = by_setup(entrants_on(suite, [pk]))
    setup = max(setups, key=lambda setup: len(setups[setup]))._asdict() if setups else {}
    query = {"suite": suite.suite.name, "suite_version": suite.number, **setup}
    return redirect(reverse("runs:leaderboard", query=query))


@require_safe
def pass_rates(request: HttpRequest) -> HttpResponse:
    asked = [
        int(text) for text in request.GET.getlist("version")[:MOST_VERSIONS] if text.isdecimal() and len(text) < 19
    ]
    groups = StoredEpisode.objects.counted().filter(version__in=asked).models_passes_by_version()
    found = {group["version"]: group | {"rate": group["passed"] / group["scored"]} for group in groups}
    return render(
        request,
        "runs/results/leaderboard/pass_rates.html",
        {"rates": {version: found.get(version) for version in asked}},
    )
