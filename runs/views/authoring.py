"""Proving, trying a draft with a model, and seeding a reference."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from accounts.access import signed_in_user
from benchmark.episode import Settings
from runs.authoring.reference_drafts import draft_from
from runs.authoring.trials import start_proof
from runs.forms.launch import AgentField
from runs.lifecycle.queue import queue_episode
from runs.models import Agent, StoredEpisode
from scenarios.editor.draft_state import DraftState
from scenarios.editor.snapshots import find_snapshot, snapshot, snapshots_of
from scenarios.editor.views.frame import for_authors, open_draft
from scenarios.models import ScenarioVersion

TRIES_LISTED = 10


class TryForm(forms.Form):
    agent = AgentField(Agent.objects.playable().order_by("-kind", "name"), empty_label=None)
    judge = forms.ModelChoiceField(Agent.objects.judges(), required=False, empty_label="No judge")


@for_authors
@require_POST
def prove_draft(request: HttpRequest, pk: UUID) -> HttpResponse:
    draft = open_draft(pk)
    if scenario := DraftState(draft).scenario:
        start_proof(snapshot(draft, scenario), signed_in_user(request))
    return redirect("draft-proof", pk)


@require_POST
def prove_version(request: HttpRequest, pk: int) -> HttpResponse:
    """With `trial`, a trial's number from 0, it goes on to that replay, unless the proof is left to a worker."""
    version = get_object_or_404(ScenarioVersion, pk=pk)
    job = start_proof(version, signed_in_user(request))
    episodes = {str(number): episode for number, episode in enumerate(job.result or [])}
    if episode := episodes.get(request.POST.get("trial", "")):
        return redirect("runs:episode", episode)
    return redirect(f"{version.get_absolute_url()}#proof")


@for_authors
def tries(request: HttpRequest, pk: UUID) -> HttpResponse:
    """A fragment. A POST queues one episode of the draft as it is now."""
    draft = open_draft(pk)
    scenario, form = DraftState(draft).scenario, TryForm(request.POST or None)
    if scenario and form.is_valid():
        queue_episode(
            snapshot(draft, scenario),
            form.cleaned_data["agent"],
            Settings(),
            origin=StoredEpisode.Origin.DRAFT,
            judge=form.cleaned_data["judge"],
            author=signed_in_user(request),
        )
    found = StoredEpisode.objects.filter(origin=StoredEpisode.Origin.DRAFT, version__scenario__name=snapshots_of(draft))
    episodes = list(found.with_names().order_by("-pk")[:TRIES_LISTED])
    context = {
        "draft": draft,
        "form": form,
        "episodes": episodes,
        "version": scenario and find_snapshot(draft, scenario),
        "is_running": not all(episode.is_over for episode in episodes),
        "has_models": Agent.objects.saved_models().exists(),
    }
    return render(request, "runs/authoring/tries.html", context)


@require_POST
def seed_reference(request: HttpRequest, pk: int) -> HttpResponse:
    episode = get_object_or_404(StoredEpisode, pk=pk, outcome="pass")
    draft = draft_from(episode, signed_in_user(request))
    messages.success(request, f"This draft's reference is what {episode.agent} did. Adjust it, then prove it.")
    return redirect(f"{draft.get_absolute_url()}#reference")
