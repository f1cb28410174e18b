import pytest

from benchmark.proof import prove
from scenarios.editor.draft_state import DraftState
from scenarios.models import Draft
from tests.support.drafts import Page, draft


def test_a_refused_call_keeps_its_input_and_is_no_move(researcher_client):
    page = Page(researcher_client, draft(), "demonstrate/").send({"move.tool": "Calendar__add_calendar_event"})
    times = {"move.args.start_datetime": "2027-03-02T12:00", "move.args.end_datetime": "2027-03-02T11:00"}
    page.send({"move.args.title": "Backwards", **times}, do="")
    assert 'id="move:errors"' in page.text
    assert 'value="Backwards"' in page.text
    page.draft.refresh_from_db()
    assert page.draft.moves == []


def test_an_event_that_is_on_its_way_can_be_waited_for(researcher_client):
    own = draft(events=[{"id": "nudge", "delay": 90, "say": "Well?"}])
    page = Page(researcher_client, own, "demonstrate/")
    assert "In 90 seconds, the user says “Well?”" in page.text
    assert "The user says “Well?”" in page.send({"control": "skip"}, do="").text
    assert "The user says “Well?”" not in page.send({"control": "undo"}, do="").text


@pytest.mark.parametrize("graded_by", ["state", "writes"])
def test_demonstrating_again_replaces_the_checks_that_no_longer_fit(researcher_client, graded_by):
    own = draft(graded_by=graded_by, reference=[], task="Book Lunch or Dinner.")
    for title, hour in (("Lunch", 12), ("Dinner", 19)):
        times = {"start_datetime": f"2027-03-02 {hour}:00:00", "end_datetime": "2027-03-02 21:00:00"}
        move = {"kind": "call", "tool": "Calendar__add_calendar_event", "args": {"title": title, **times}}
        Draft.objects.update(moves=[move])
        page = Page(researcher_client, own, "demonstrate/").send({"control": "use"}, do="")
    assert ("did not fit the new reference, and is removed" in page.text) == (graded_by == "state")
    assert prove(DraftState(Draft.objects.get()).scenario).proved
