"""The list of episodes, a run's failures, and reviewing them."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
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


class ReviewForm(forms.Form):
    note = forms.CharField(max_length=LONGEST_NOTE, required=False)
    reviewed = forms.BooleanField(required=False)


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
        FailureFilter(_without(asked, "owner", "kind", "tool"), run).qs, storable(asked.get("tool", ""))
    )
    filters.offer(census.tools)
    context = {
        "run": run,
        "filters": filters,
        "groups": census.groups,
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
    """A fragment that says whether it was saved. The note is changed only if one is sent."""
    episode, form = get_object_or_404(StoredEpisode, pk=pk), ReviewForm(request.POST)
    if form.is_valid():
        sent = {name: value for name, value in form.cleaned_data.items() if name != "note" or name in request.POST}
        StoredEpisode.objects.filter(pk=episode.pk).update(**sent)
    return render(request, "runs/episodes/failures/saved.html", {"form": form}, status=422 if form.errors else 200)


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
