import pytest

from tests.support.calendar import ALICE, BOB, CAROL, TEAM, Office, hour, starts

GUESTS = [{"email": BOB}, {"email": CAROL}]
DAY = {"timeMin": "2027-03-01T00:00:00-05:00", "timeMax": "2027-03-02T00:00:00-05:00"}


def answers(office, event):
    event = office.ok("get_event", calendarId=TEAM, eventId=event["id"])
    return [guest["responseStatus"] for guest in event["attendees"]]


def test_a_patch_merges_objects_replaces_lists_and_clears_nulls():
    office = Office()
    properties = {"private": {"a": "1", "b": "2"}}
    event = office.create(location="A", attendees=GUESTS, extendedProperties=properties)
    patch = {"location": None, "attendees": GUESTS[:1], "extendedProperties": {"private": {"a": None, "c": "3"}}}
    changed = office.ok(
        "patch_event", calendarId=TEAM, eventId=event["id"], end={"dateTime": "2027-03-01T12:00:00"}, **patch
    )
    assert "location" not in changed
    assert changed["extendedProperties"] == {"private": {"b": "2", "c": "3"}}
    assert (changed["end"]["dateTime"], changed["sequence"]) == ("2027-03-01T12:00:00-05:00", 1)
    assert office.listed(CAROL, "primary")["items"] == []


def test_a_write_changes_one_record_and_one_that_says_nothing_new_changes_none():
    office = Office()
    outcome = office.call("create_event", calendarId=TEAM, attendees=GUESTS, **hour())
    [change] = outcome.changes
    office.listed(BOB, "primary")
    assert not any(name.startswith("_") for name in change.after)
    same = {"start": {"dateTime": "2027-03-01T15:00:00Z"}, "attendees": outcome.result["attendees"]}
    again = office.call("patch_event", calendarId=TEAM, eventId=change.key, **same)
    assert (again.error, again.changes) == (None, ())
    assert office.world.after([change]).tables == office.simulator.store.tables


def test_a_guest_answers_and_sets_reminders_but_changes_nothing_shared():
    office = Office()
    event = office.create(attendees=GUESTS, colorId="3", guestsCanInviteOthers=False)
    mine = {"calendarId": "primary", "eventId": event["id"]}
    reminders = {"useDefault": False, "overrides": [{"method": "popup", "minutes": 5}]}
    answer = [{"email": BOB, "responseStatus": "accepted"}]
    copy = office.ok("patch_event", BOB, attendees=answer, reminders=reminders, **mine)
    assert (copy["reminders"], copy.get("colorId")) == (reminders, None)
    assert answers(office, event) == ["accepted", "needsAction"]
    assert office.listed()["items"][0]["reminders"] == {"useDefault": True}
    for change in ({"summary": "Mine"}, {"attendees": [{"email": "erin@example.org"}]}):
        assert office.error("patch_event", BOB, **mine, **change)["details"]["reason"] == "forbiddenForNonOrganizer"
    office.ok("patch_event", calendarId=TEAM, eventId=event["id"], guestsCanModify=True)
    assert office.ok("patch_event", BOB, summary="Mine", **mine)["summary"] == "Mine"


def test_a_guest_can_answer_by_sending_the_whole_event_back():
    office = Office()
    event = office.create(attendees=GUESTS, start={"dateTime": "2027-03-01T15:00:00Z"})
    [copy] = office.listed(BOB, "primary")["items"]
    copy["attendees"][0]["responseStatus"] = "tentative"
    fields = {name: copy[name] for name in ("start", "end", "attendees")}
    office.ok("update_event", BOB, calendarId="primary", eventId=event["id"], **fields)
    assert answers(office, event) == ["tentative", "needsAction"]


def test_a_guest_who_deletes_an_invitation_only_declines():
    office = Office()
    event = office.create(attendees=GUESTS)
    office.ok("delete_event", BOB, calendarId="primary", eventId=event["id"])
    assert answers(office, event) == ["declined", "needsAction"]
    assert office.listed(BOB, "primary")["items"] == []
    assert office.error("delete_event", BOB, calendarId="primary", eventId=event["id"])["status"] == 410


def test_guest_lists_can_be_hidden_or_cut():
    office = Office()
    office.create(attendees=GUESTS, guestsCanSeeOtherGuests=False)
    assert [guest["email"] for guest in office.listed(BOB, "primary")["items"][0]["attendees"]] == [BOB]
    assert office.listed(maxAttendees=1)["items"][0]["attendeesOmitted"]


def test_a_move_keeps_the_id_and_leaves_a_cancelled_record():
    office = Office()
    event = office.create(summary="Plan")
    moved = office.ok("move_event", calendarId=TEAM, eventId=event["id"], destination="primary")
    assert (moved["id"], moved["organizer"]["email"]) == (event["id"], ALICE)
    assert office.listed()["items"] == []
    [left] = office.listed(showDeleted=True)["items"]
    assert (left["status"], left.get("summary")) == ("cancelled", None)


def test_a_deleted_event_can_be_restored():
    office = Office()
    event = office.create()
    office.ok("delete_event", calendarId=TEAM, eventId=event["id"])
    office.ok("patch_event", calendarId=TEAM, eventId=event["id"], status="confirmed")
    assert len(office.listed()["items"]) == 1


def test_importing_a_uid_again_replaces_the_copy_and_invites_nobody():
    office = Office()
    for summary in ("First", "Second"):
        office.ok("import_event", calendarId=TEAM, iCalUID="u@example.org", summary=summary, attendees=GUESTS, **hour())
    assert [event["summary"] for event in office.listed(iCalUID="u@example.org")["items"]] == ["Second"]
    assert office.listed(BOB, "primary")["items"] == []
    assert office.error("create_event", calendarId=TEAM, iCalUID="u@example.org", **hour())["status"] == 409


def test_attachments_and_calls_need_their_flags():
    office = Office()
    extras = {"attachments": [{"fileUrl": "https://example.com/a"}], "conferenceData": {"createRequest": {}}}
    assert not office.create(**extras).keys() & {"attachments", "hangoutLink"}
    assert office.create(supportsAttachments=True, conferenceDataVersion=1, **extras).keys() > {
        "attachments",
        "hangoutLink",
    }


@pytest.mark.parametrize("order", [None, "startTime", "updated"])
def test_pages_add_up_to_the_whole_listing(order):
    office = Office()
    for rule in (["RRULE:FREQ=DAILY;COUNT=5"], None, ["RRULE:FREQ=HOURLY;INTERVAL=12;COUNT=6"], None):
        office.create(recurrence=rule)
    paged, token = [], None
    for _ in range(5):
        page = office.listed(singleEvents=True, orderBy=order, maxResults=3, pageToken=token)
        paged, token = paged + page["items"], page.get("nextPageToken")
    assert (len(paged), token) == (13, None)
    assert paged == office.listed(singleEvents=True, orderBy=order)["items"]
    assert office.error("list_events", calendarId=TEAM, pageToken="2")["status"] == 400


def test_a_sync_token_gives_what_changed_even_within_one_second():
    office = Office()
    first, _ = office.create(), office.create()
    token = office.listed()["nextSyncToken"]
    office.ok("delete_event", calendarId=TEAM, eventId=first["id"])
    assert [(e["id"], e["status"]) for e in office.listed(syncToken=token)["items"]] == [(first["id"], "cancelled")]
    assert office.error("list_events", calendarId=TEAM, syncToken=token, q="a")["status"] == 400
    assert office.error("list_events", calendarId="primary", syncToken=token)["status"] == 410


def test_search_needs_every_word_and_knows_guests_names():
    office = Office()
    office.create(summary="Budget review", attendees=[{"email": CAROL}])
    office.create(summary="Budget", location="Roof")
    assert [len(office.listed(q=q)["items"]) for q in ("BUDGET", "budget roof", "Carol", "lunch")] == [2, 1, 1, 0]


def test_times_are_shown_in_the_zone_asked_for_and_days_lie_in_the_calendars():
    office = Office()
    office.create()
    office.create(start={"date": "2027-03-01"}, end={"date": "2027-03-02"})
    assert starts(office.listed(timeZone="Asia/Tokyo")) == ["2027-03-01", "2027-03-02T00:00:00+09:00"]
    assert starts(office.listed(timeMin="2027-03-02T04:59:59Z")) == ["2027-03-01"]
    assert starts(office.listed(timeMin="2027-03-02T05:00:00Z")) == []


def test_busy_times_are_merged_and_leave_out_free_and_declined_events():
    office = Office()
    office.create(attendees=GUESTS)
    office.create(attendees=GUESTS, **hour("2027-03-01T10:30:00", "2027-03-01T12:00:00"))
    office.create(attendees=GUESTS, transparency="transparent", **hour("2027-03-01T13:00:00", "2027-03-01T14:00:00"))
    declined = [{"email": BOB, "responseStatus": "declined"}]
    office.create(attendees=declined, **hour("2027-03-01T15:00:00", "2027-03-01T16:00:00"))
    office.share("freeBusyReader", ALICE, BOB)
    answer = office.ok("query_freebusy", items=[{"id": "design@example.com"}], **DAY)
    assert answer["groups"] == {"design@example.com": {"calendars": [BOB, CAROL]}}
    assert answer["calendars"][BOB] == {"busy": [{"start": "2027-03-01T15:00:00Z", "end": "2027-03-01T17:00:00Z"}]}
    assert answer["calendars"][CAROL]["errors"][0]["reason"] == "notFound"


def test_people_who_are_away_decline_by_themselves():
    office = Office()
    before = office.create(attendees=GUESTS)
    for guest, mode in [(BOB, "declineAllConflictingInvitations"), (CAROL, "declineOnlyNewConflictingInvitations")]:
        away = {"eventType": "outOfOffice", "outOfOfficeProperties": {"autoDeclineMode": mode}}
        office.ok("create_event", guest, calendarId="primary", **away, **hour())
    assert answers(office, before) == ["declined", "needsAction"]
    assert answers(office, office.create(attendees=GUESTS)) == ["declined", "declined"]
    later = office.create(attendees=GUESTS, **hour("2027-03-01T11:00:00", "2027-03-01T12:00:00"))
    assert answers(office, later) == ["needsAction", "needsAction"]


@pytest.mark.parametrize(
    ("text", "summary", "start", "end"),
    [
        ("Lunch with Bob tomorrow 12pm-1pm", "Lunch with Bob", "01-05T12:00", "01-05T13:00"),
        ("Visit at Somewhere on June 3rd 10am-10:25am", "Visit at Somewhere", "06-03T10:00", "06-03T10:25"),
        ("Review on March 1, 2027 at 3pm for 30 minutes", "Review", "03-01T15:00", "03-01T15:30"),
        ("Sync next Monday 2-3pm", "Sync", "01-11T14:00", "01-11T15:00"),
        ("Call 2027-02-10 16:45", "Call", "02-10T16:45", "02-10T17:45"),
        ("1:1 with May on Friday at noon", "1:1 with May", "01-08T12:00", "01-08T13:00"),
        ("Run at 8am", "Run", "01-05T08:00", "01-05T09:00"),
        ("Think", "Think", "01-04T09:00", "01-04T10:00"),
        ("Offsite 3 March", "Offsite", "03-03", "03-04"),
    ],
)
def test_quick_add(text, summary, start, end):
    event = Office().ok("quick_add_event", calendarId=TEAM, text=text)
    times = [(event[edge].get("dateTime") or event[edge]["date"])[5:16] for edge in ("start", "end")]
    assert [event["summary"], *times] == [summary, start, end]


def test_deleting_a_calendar_takes_its_invitations_with_it():
    office = Office()
    office.create(attendees=GUESTS)
    office.ok("delete_calendar", calendarId=TEAM)
    assert office.listed(BOB, "primary")["items"] == []
    assert [entry.get("deleted") for entry in office.ok("get_calendar_list", showDeleted=True)["items"]] == [None, True]


def test_a_list_entry_is_patched_replaced_and_removed_without_touching_the_calendar():
    office = Office()
    office.ok("update_calendar_in_list", calendarId=TEAM, colorRgbFormat=True, backgroundColor="#f83a20")
    assert office.ok("update_calendar_in_list", calendarId=TEAM, selected=False)["colorId"] == "3"
    assert office.ok("replace_calendar_in_list", calendarId=TEAM)["selected"]
    office.ok("remove_calendar_from_list", calendarId=TEAM)
    assert office.error("get_calendar_from_list", calendarId=TEAM)["status"] == 404
    assert office.ok("get_calendar", calendarId=TEAM)["summary"] == "Team"
