"""A draft's proof, and publishing it. The trials are played by `runs`, which stores them as episodes."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from accounts.access import signed_in_user
from benchmark.simulation import InputError
from scenarios.editor.draft_state import DraftState
from scenarios.editor.snapshots import find_snapshot, publish, snapshots_of
from scenarios.editor.views.frame import for_authors, open_draft, render_tab
from scenarios.models import ScenarioVersion
from scenarios.wording.changes import as_they_appear, changed_records

LONGEST_WAIVER = 2000


@for_authors
def proof(request: HttpRequest, pk: UUID) -> HttpResponse:
    """A POST publishes, if the draft is still what the page showed."""
    draft = open_draft(pk)
    reading = DraftState(draft)
    if (scenario := reading.scenario) is None:
        return render_tab(request, "draft-proof", "scenarios/editor/proof.html", reading)
    waiver, refusal = request.POST.get("waiver", "")[:LONGEST_WAIVER], ""
    if request.POST:
        try:
            if request.POST.get("digest") != scenario.digest:
                raise InputError("the draft or its world has changed since this page was opened, so look at it again")
            same = ScenarioVersion.objects.filter(digest=scenario.digest)
            has_new_evidence = same.exclude(evidence_digest=scenario.evidence_digest).exists()
            version, is_new = publish(draft, scenario, signed_in_user(request), waiver)
        except InputError as error:
            refusal = str(error)
        else:
            said = "Published as version {}." if is_new else "It is the same as version {}."
            if not is_new and has_new_evidence:
                said = "Saved the evidence in version {}. It changes no verdict, so it needs no new version."
            messages.success(request, said.format(version.number))
            return redirect(version.scenario)
    words = reading.sentences
    apparent = as_they_appear(scenario.world, (scenario.dry_run[sketch.id].changes for sketch in words.ordered))
    steps = [
        (sketch, words.sentence(sketch), changed_records(scenario.world, changes))
        for sketch, changes in zip(words.ordered, apparent, strict=True)
    ]
    return render_tab(
        request,
        "draft-proof",
        "scenarios/editor/proof.html",
        reading,
        steps=steps,
        version=(tried := find_snapshot(draft, scenario)),
        job=tried and tried.proof_job,
        was_tried=ScenarioVersion.objects.filter(scenario__name=snapshots_of(draft), proof__isnull=False).exists(),
        waiver=waiver,
        refusal=refusal,
    )
