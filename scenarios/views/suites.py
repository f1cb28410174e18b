"""Suites: the list, one suite, and its clones."""

from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe

from accounts.access import requires, signed_in_user
from accounts.models import Role
from benchmark.library.suites import STRESS_SETTINGS
from benchmark.site.paging import page_of
from scenarios.forms.filters import SuiteFilter
from scenarios.forms.suites import DescriptionForm, NewSuiteForm, StressSplitsForm
from scenarios.models import Suite, SuiteVersion
from scenarios.suite_edits import changing

VERSIONS_LISTED = 15


@require_safe
def suites(request: HttpRequest) -> HttpResponse:
    found = SuiteFilter(request.GET, Suite.objects.with_sizes())
    return render(request, "scenarios/suites.html", {"filter": found, "page": page_of(request, found.qs)})


@require_safe
def suite(request: HttpRequest, pk: int, number: int | None = None) -> HttpResponse:
    version = _version(pk, number)
    splits = list(version.splits.annotate(size=Count("entries")).order_by("position"))
    chosen = next((split for split in splits if split.name == request.GET.get("split")), None)
    entries = version.entries.filter(split=chosen) if chosen else version.entries
    rows = entries.select_related("split", "version__scenario").defer("version__document", "version__proof")
    page = page_of(request, rows)
    is_current = version.suite.current_id == version.pk
    context = {
        "suite": version.suite,
        "version": version,
        "history": version.suite.versions.select_related("author")[:VERSIONS_LISTED],
        "splits": splits,
        "chosen": chosen,
        "page": page,
        "outdated": version.scenario_versions.filter(current_of=None).count(),
        "unproved": version.unproved.count(),
        "is_current": is_current,
        "can_edit": is_current and not version.suite.is_bundled and signed_in_user(request).is_researcher,
        "stress_form": None if STRESS_SETTINGS.keys() <= {split.name for split in splits} else StressSplitsForm(),
    }
    return render(request, "scenarios/suite.html", context)


@requires(Role.RESEARCHER)
def clone(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    source, author = _version(pk, number), signed_in_user(request)
    initial = {"name": f"{source.suite.name}-copy", "description": source.suite.description}
    form = NewSuiteForm(request.POST or None, initial=initial)
    if form.is_valid():
        name = form.cleaned_data["name"]
        with changing(name, author, form.cleaned_data["description"]) as splits:
            splits += source.contents()
        return redirect(Suite.objects.get(name=name))
    context = {"form": form, "parent": source.suite, "heading": f"Clone {source}", "action": "Clone"}
    return render(request, "scenarios/form.html", context)


@requires(Role.RESEARCHER)
def describe(request: HttpRequest, pk: int) -> HttpResponse:
    described = get_object_or_404(Suite, pk=pk, bundled_from="")
    form = DescriptionForm(request.POST or None, initial={"description": described.description})
    if form.is_valid():
        Suite.objects.filter(pk=pk).update(**form.cleaned_data)
        return redirect(described)
    context = {"form": form, "parent": described, "heading": "Describe the suite", "action": "Save"}
    return render(request, "scenarios/form.html", context)


def _version(pk: int, number: int | None) -> SuiteVersion:
    which = {"current_of": pk} if number is None else {"number": number}
    return get_object_or_404(SuiteVersion.objects.select_related("suite"), suite__pk=pk, **which)
