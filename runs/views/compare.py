"""The comparison's page, and two replays side by side."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from benchmark.simulation import InputError, Json
from benchmark.site.paging import page_of
from runs.episodes.replay.step_summaries import summary_of_step, tones_in
from runs.episodes.replay.trajectory import trajectory_of
from runs.episodes.visibility import episode_or_404
from runs.models import Run
from runs.results.compare.alignment import align
from runs.results.compare.comparison import compare
from runs.results.compare.forms import CompareForm
from runs.results.leaderboard.entrants import by_setup, entrants_on
from runs.results.leaderboard.selection import find_results, suites_with_runs
from runs.results.leaderboard.wording import setup_in_words
from scenarios.models import SuiteVersion

RUNS_OFFERED = 50
ROWS_PER_PAGE = 200


@require_safe
def compare_page(request: HttpRequest) -> HttpResponse:
    form = CompareForm(request.GET)
    context: dict[str, Json] = {"suites": suites_with_runs()}
    asked = form.cleaned_data if form.is_valid() else {}
    try:
        if form.errors:
            raise InputError(*(((name,), str(faults[0])) for name, faults in form.errors.items()))
        if asked["a"] and asked["b"]:
            found = context["comparison"] = compare(**asked)
            context["page"] = page_of(request, found["disagreements"])
            context["sides"] = [found["a"], found["b"]]
            context["overall"] = {"a": found["a"]["score"], "b": found["b"]["score"], "difference": found["difference"]}
            asked = {
                "a": found["a"]["side"],
                "b": found["b"]["side"],
            }
            asked |= {name: found["b"][name] for name in ("suite", "suite_version")}
    except InputError as error:
        context["problem"] = str(error)
    if context["suites"]:
        try:
            suite = find_results(asked.get("suite", ""), asked.get("suite_version"))
        except InputError as error:
            suite, context["problem"] = find_results(), str(error)
        context |= {"suite": suite, "form": _form_on(suite, asked.get("a", ""), asked.get("b", ""))}
    return render(request, "runs/results/compare/compare.html", context, status=404 if "problem" in context else 200)


def _form_on(suite: SuiteVersion, a: str, b: str) -> CompareForm:
    groups = {
        setup_in_words(setup._asdict()): [
            (entrant.side, entrant.label) for entrant in sorted(entrants, key=lambda entrant: entrant.agent.name)
        ]
        for setup, entrants in by_setup(entrants_on(suite)).items()
    }
    runs = Run.objects.filter(suite_version__suite=suite.suite_id).only("name")[:RUNS_OFFERED]
    groups["Runs"] = [(f"run:{run.pk}", f"Run {run.pk}{': ' * bool(run.name)}{run.name}") for run in runs]
    offered = {value for options in groups.values() for value, _ in options}
    others = [(side, side) for side in dict.fromkeys((a, b)) if side and side not in offered]
    form = CompareForm(initial={"suite": suite.suite.name, "suite_version": suite.number, "a": a, "b": b})
    for name in ("a", "b"):
        form.fields[name].widget = forms.Select(choices=[("", "Choose…"), *others, *groups.items()])
    return form


@require_safe
def side_by_side(request: HttpRequest, left: int, right: int) -> HttpResponse:
    episodes = [episode_or_404(request, pk) for pk in (left, right)]
    trajectories = [trajectory_of(episode) for episode in episodes]
    verdicts = [episode.load_verdict() for episode in episodes]
    early_or_late = [
        {f.step for f in (verdict.findings if verdict else ()) if f.kind in ("too_early", "too_late") and f.step}
        for verdict in verdicts
    ]
    rows = align(trajectories[0].steps, trajectories[1].steps, (early_or_late[0], early_or_late[1]))
    parting = next((number for number, row in enumerate(rows) if row.parts), None)
    page = page_of(request, rows, ROWS_PER_PAGE)
    if parting and "page" not in request.GET:
        page = page.paginator.page(parting // ROWS_PER_PAGE + 1)
    sides = list(zip(episodes, trajectories, map(tones_in, verdicts), strict=True))
    lines = [
        (
            row,
            [
                (episode, step and summary_of_step(trajectory, step, tones.get(step.number, "")))
                for step, (episode, trajectory, tones) in zip((row.left, row.right), sides, strict=True)
            ],
        )
        for row in page
    ]
    context = {"episodes": episodes, "lines": lines, "page": page, "parts": parting is not None}
    return render(request, "runs/results/compare/side_by_side.html", context)
