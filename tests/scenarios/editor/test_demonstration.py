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
