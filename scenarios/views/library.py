"""The list of scenarios."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from accounts.access import signed_in_user
from benchmark.site.paging import page_of
from scenarios.forms.fields import open_suite_names
from scenarios.forms.filters import LibraryFilter
from scenarios.forms.suites import AddToSuiteForm
from scenarios.models import ScenarioVersion, StoredScenario, Suite
from scenarios.suite_edits import add_versions, changing

_SORTS = {
    "name": "name",
    "capability": "current__capability",
    "writes": "current__reference_length",
    "proof": "current__proof_state",
    "updated": "current__created_at",
}


@require_http_methods(["GET", "HEAD", "POST"])
def library(request: HttpRequest) -> HttpResponse:
    """A POST adds the ticked scenarios, or all that fit the filters, to a suite."""
    found = LibraryFilter(request.GET)
    form = AddToSuiteForm(request.POST or None, prefix="add", initial={"suite": request.GET.get("assemble")})
    if form.is_valid():
        given = form.cleaned_data
        fitting = ScenarioVersion.objects.filter(current_of__in=found.qs)
        versions = list((fitting if given["everything"] else given["version"]).order_by("scenario__name"))
        if versions:
            with changing(given["suite"], signed_in_user(request)) as splits:
                add_versions(splits, versions, given["split"])
            messages.success(request, "The scenarios are in the suite.")
            return redirect(Suite.objects.get(name=given["suite"]))
    sort = request.GET.get("sort", "")
    order = "-" * sort.startswith("-") + _SORTS.get(sort.removeprefix("-"), "name")
    page = page_of(request, found.qs.with_current().order_by(order, "name"))
    context = {
        "filter": found,
        "page": page,
        "versions": [scenario.current for scenario in page],
        "is_empty": not page and not StoredScenario.objects.published().exists(),
        "form": form,
        "ticked": request.POST.getlist("add-version"),
        "suite_names": open_suite_names(),
    }
    return render(request, "scenarios/library.html", context)
