"""The list of episodes, a run's failures, and reviewing them."""

from http import HTTPStatus

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from accounts.access import signed_in_user
from benchmark.simulation import InputError
from benchmark.site.paging import page_of
from runs.db.paging import IdsFirst
from runs.episodes import reviews
from runs.episodes.failures import FailureCounts, failure_after
from runs.episodes.visibility import readable_episodes
from runs.models import Run, StoredEpisode
from runs.views.episode_filters import EpisodeFilter, FailureFilter
from scenarios.models.fields import storable

LONGEST_NOTE = 10_000


class NoteForm(forms.Form):
    note = forms.CharField(max_length=LONGEST_NOTE, required=False, strip=False)
    seen = forms.CharField(required=False, strip=False)


class OverrideForm(forms.Form):
    outcome = forms.ChoiceField(choices=[("pass", "Pass"), ("fail", "Fail")])
    reason = forms.CharField(max_length=LONGEST_NOTE, error_messages={"required": "An override needs a reason."})


@require_safe
def episode_list(request: HttpRequest) -> HttpResponse:
    filters = EpisodeFilter(request.GET, readable_episodes(request).order_by("-pk"), request=request)
    page = page_of(request, IdsFirst(filters.qs))  # type: ignore[arg-type]
    return render(request, "runs/episodes/failures/episodes.html", {"filters": filters, "page": page})


@require_safe
def failure_list(request: HttpRequest, pk: int) -> HttpResponse:
    run = get_object_or_404(Run.objects.select_related("suite_version__suite"), pk=pk)
    filters, asked = FailureFilter(request.GET, run), request.GET
    census = FailureCounts(
        FailureFilter(_without(asked, "owner", "kind", "tool", "evidence"), run).qs,
        storable(asked.get("tool", "")),
        storable(asked.get("evidence", "")),
    )
    filters.offer(census.tools)
    context = {
        "run": run,
        "filters": filters,
        "groups": census.groups,
        "by_evidence": census.by_evidence,
        "total": len(census.listed()),
        "page": page_of(request, census.listed(asked.get("owner", ""), asked.get("kind", ""))),  # type: ignore[arg-type]
        "among": _without(request.GET, "page").urlencode(),
    }
    return render(request, "runs/episodes/failures/failures.html", context)


@require_safe
def next_failure(request: HttpRequest, pk: int) -> HttpResponse:
    """`among` is the query of the list of failures that is being gone through."""
    run, among = get_object_or_404(Run, episodes__pk=pk), QueryDict(request.GET.get("among"))
    if following := failure_after(pk, FailureFilter(among, run).qs):
        return redirect(
            reverse("runs:episode", args=[following.pk], query={"among": among.urlencode()} if among else None)
        )
    messages.info(request, "That was the last failure.")
    return redirect(reverse("runs:failures", args=[run.pk], query=among))


@require_POST
def review(request: HttpRequest, pk: int) -> HttpResponse:
    """Saves a `note`, or else the Reviewed box. Never both, since a page's copy of the other may be out of date."""
    episode, form = get_object_or_404(StoredEpisode, pk=pk), NoteForm(request.POST)
    if "note" not in request.POST:
        episode.reviewed = "reviewed" in request.POST
        episode.save(update_fields=["reviewed"])
        return HttpResponse(status=HTTPStatus.NO_CONTENT)
    if not form.is_valid():
        fault = " ".join(str(fault) for faults in form.errors.values() for fault in faults)
        return JsonResponse({"fault": fault}, status=HTTPStatus.UNPROCESSABLE_ENTITY)
    note = reviews.save_note(pk, **form.cleaned_data)
    is_saved = note == form.cleaned_data["note"]
    return JsonResponse({"note": note}, status=HTTPStatus.OK if is_saved else HTTPStatus.CONFLICT)


@require_POST
def override(request: HttpRequest, pk: int) -> HttpResponse:
    episode, form = get_object_or_404(StoredEpisode, pk=pk), OverrideForm(request.POST)
    try:
        if "withdraw" in request.POST:
            reviews.withdraw_override(episode, signed_in_user(request))
        elif form.is_valid():
            reviews.override(episode, **form.cleaned_data, author=signed_in_user(request))
        else:
            messages.error(request, " ".join(str(fault) for faults in form.errors.values() for fault in faults))
    except InputError as error:
        messages.error(request, f"Not overridden: {error}.")
    among = request.POST.get("among")
    return redirect(reverse("runs:episode", args=[pk], query={"among": among} if among else None))


def _without(query: QueryDict, *names: str) -> QueryDict:
    kept = query.copy()
    for name in query:
        if name in names or not query[name]:
            del kept[name]
    return kept
