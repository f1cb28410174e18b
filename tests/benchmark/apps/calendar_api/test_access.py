import pytest

from benchmark.apps.calendar_api import SCOPES, CalendarApi
from tests.support.calendar import AGENT_TOOLS, ALICE, BOB, CAROL, TEAM, Office, furnished

ROLES = ["none", "freeBusyReader", "reader", "writerWithoutPrivateAccess", "writer", "owner"]
LEAST_ROLE = {
    "freeBusyReader": """add_calendar_to_list get_calendar_from_list update_calendar_in_list replace_calendar_in_list
        remove_calendar_from_list""",
    "reader": "get_calendar list_events get_event get_event_instances watch_events",
    "writerWithoutPrivateAccess": """create_event patch_event update_event delete_event move_event quick_add_event
        import_event""",
    "writer": "list_acl_rules get_acl_rule watch_acl",
    "owner": """patch_calendar update_calendar delete_calendar clear_calendar insert_acl_rule update_acl_rule
        patch_acl_rule delete_acl_rule""",
    "none": """create_calendar get_calendar_list watch_calendar_list query_freebusy get_colors get_settings
        list_settings watch_settings get_user_by_email""",
}
# Besides `calendar`, which admits everything. From Google's discovery document.
ADMITTING = {
    "create_event patch_event update_event delete_event import_event quick_add_event": (
        "events events.owned app.created"
    ),
    "move_event": "events events.owned",
    "get_event list_events get_event_instances watch_events": """readonly events events.readonly events.owned
        events.owned.readonly events.freebusy events.public.readonly app.created""",
    "query_freebusy": "readonly freebusy events.freebusy",
    "insert_acl_rule patch_acl_rule update_acl_rule delete_acl_rule": "acls",
    "list_acl_rules watch_acl": "acls acls.readonly",
    "get_acl_rule": "acls acls.readonly readonly",
    "create_calendar patch_calendar update_calendar delete_calendar": "calendars app.created",
    "clear_calendar": "calendars",
    "get_calendar": "readonly calendars calendars.readonly app.created",
    "get_calendar_list watch_calendar_list": "readonly calendarlist calendarlist.readonly",
    "get_calendar_from_list": "readonly calendarlist calendarlist.readonly app.created",
    "update_calendar_in_list replace_calendar_in_list remove_calendar_from_list": "calendarlist app.created",
    "add_calendar_to_list": "calendarlist",
    "get_settings list_settings watch_settings": "readonly settings settings.readonly",
    "get_colors": """readonly calendarlist calendarlist.readonly events.owned events.owned.readonly events.freebusy
        events.public.readonly app.created""",
    "get_user_by_email": " ".join(scope.removeprefix("calendar.") for scope in SCOPES),
}
LEAST_ROLE_OF = {tool: role for role, tools in LEAST_ROLE.items() for tool in tools.split()}
SCOPES_OF = {tool: scopes.split() for tools, scopes in ADMITTING.items() for tool in tools.split()}


def test_there_are_37_tools_and_18_scopes():
    assert (len(AGENT_TOOLS), len(SCOPES)) == (37, 18)


@pytest.mark.parametrize("tool", AGENT_TOOLS)
def test_each_role_on_each_tool(tool):
    args = CalendarApi.tools[tool].correct_arguments
    args |= {name: ALICE for name in ("calendarId", "id") if args.get(name) == "primary"}
    for rank, role in enumerate(ROLES):
        office = furnished(list_entries=[{"user": CAROL, "calendar_id": id} for id in (ALICE, TEAM)])
        for calendar in (ALICE, TEAM) if rank else ():
            office.share(role, CAROL, calendar)
        error = office.call(tool, CAROL, **args).error
        if rank >= ROLES.index(LEAST_ROLE_OF[tool]):
            assert error is None, role
        elif role == "none":
            assert (error["error_type"], error["status"]) == ("not_found", 404)
        else:
            assert (error["error_type"], error["status"]) == ("permission_error", 403), role
            assert error["details"]["current_role"] == role
            assert error["details"]["required_role"] in error["remediation"]


@pytest.mark.parametrize("tool", AGENT_TOOLS)
def test_each_scope_on_each_tool(tool):
    calendars = [{"id": id, "owner": ALICE, "primary": id == ALICE, "created_by_app": True} for id in (ALICE, TEAM)]
    for scope in SCOPES:
        office = furnished(calendars=calendars)
        office.share("reader", "default", ALICE)
        error = office.call(tool, ALICE, [scope], **CalendarApi.tools[tool].correct_arguments).error
        if scope == "calendar" or scope.removeprefix("calendar.") in SCOPES_OF[tool]:
            assert error is None, scope
        else:
            assert (error["status"], error["details"]["reason"]) == (403, "insufficientPermissions"), scope
            needed = error["details"]["required_scope"]
            assert needed in error["remediation"]
            office.ok(tool, ALICE, [needed], **CalendarApi.tools[tool].correct_arguments)


@pytest.mark.parametrize("scope", ["events", "calendar.events", "https://www.googleapis.com/auth/calendar.events"])
def test_scopes_go_by_short_and_full_names(scope):
    Office().ok("list_events", ALICE, [scope], calendarId="primary")


@pytest.mark.parametrize("scope", ["events.owned", "app.created", "events.public.readonly"])
def test_narrow_scopes_do_not_reach_a_shared_calendar(scope):
    office = Office()
    office.share("writer")
    assert office.error("list_events", BOB, [scope], calendarId=TEAM)["details"]["reason"] == "insufficientPermissions"
    office.ok("list_events", BOB, [scope, "events.readonly"], calendarId=TEAM)


def test_the_availability_scope_shows_only_times():
    [event] = furnished().ok("list_events", ALICE, ["events.freebusy"], calendarId="primary")["items"]
    assert "start" in event
    assert "summary" not in event


@pytest.mark.parametrize(
    ("scope", "reaches"),
    [
        ({"type": "user", "value": "BOB@example.com"}, True),
        ({"type": "user", "value": CAROL}, False),
        ({"type": "group", "value": "design@example.com"}, True),
        ({"type": "group", "value": "sales@example.com"}, False),
        ({"type": "domain", "value": "example.com"}, True),
        ({"type": "domain", "value": "example.org"}, False),
        ({"type": "default"}, True),
    ],
)
def test_grantee_types(scope, reaches):
    office = Office()
    office.ok("insert_acl_rule", calendarId=TEAM, scope=scope, role="reader")
    assert (office.call("list_events", BOB, calendarId=TEAM).error is None) == reaches


def test_the_highest_of_several_rules_holds():
    office = Office()
    office.share("freeBusyReader")
    office.share("writer", "example.com")
    assert office.listed(BOB)["accessRole"] == "writer"


@pytest.mark.parametrize(("role", "sees"), [("reader", False), ("writerWithoutPrivateAccess", False), ("writer", True)])
def test_private_events_lose_their_details_and_cannot_be_searched(role, sees):
    office = Office()
    secrets = {"summary": "secret", "location": "secret", "extendedProperties": {"shared": {"a": "secret"}}}
    event = office.create(visibility="private", attendees=[{"email": "secret@example.org"}], **secrets)
    office.share(role)
    assert ("secret" in str(office.listed(BOB))) == sees
    assert len(office.listed(BOB)["items"]) == 1
    assert len(office.listed(BOB, q="secret")["items"]) == sees
    assert len(office.listed(BOB, sharedExtendedProperty="a=secret")["items"]) == sees
    assert (office.call("patch_event", BOB, calendarId=TEAM, eventId=event["id"], summary="x").error is None) == sees


def test_an_expired_token_fails_every_tool_until_it_is_restored():
    office = furnished()
    office.ok("expire_token")
    for tool in AGENT_TOOLS:
        assert office.error(tool, **CalendarApi.tools[tool].correct_arguments)["status"] == 401
    office.ok("get_colors", BOB)
    office.ok("cancel_event", eventId="event1")
    office.ok("restore_token")
    office.ok("get_colors")


def test_a_stranger_cannot_sign_in_and_nobody_means_the_first_user():
    assert Office().error("get_colors", "erin@example.org")["status"] == 401
    assert Office().ok("get_calendar", None, calendarId="primary")["id"] == ALICE


def test_nobody_changes_the_owners_rule_or_their_own():
    office = Office()
    office.share("owner")
    for rule, reason in [(f"user:{ALICE}", "cannotChangeOwnerAcl"), (f"user:{BOB}", "cannotChangeOwnAcl")]:
        assert office.error("delete_acl_rule", BOB, calendarId=TEAM, ruleId=rule)["details"]["reason"] == reason


def test_a_revoked_share_leaves_the_list_and_shows_as_a_deleted_rule():
    office = Office()
    office.share("reader")
    office.ok("add_calendar_to_list", BOB, id=TEAM, summaryOverride="Theirs")
    assert "summaryOverride" not in office.ok("get_calendar_from_list", calendarId=TEAM)
    token = office.ok("list_acl_rules", calendarId=TEAM)["nextSyncToken"]
    list_token = office.ok("get_calendar_list", BOB)["nextSyncToken"]
    office.ok("revoke_share", calendarId=TEAM, grantee=BOB)
    assert [entry["id"] for entry in office.ok("get_calendar_list", BOB)["items"]] == [BOB]
    assert [e.get("deleted") for e in office.ok("get_calendar_list", BOB, syncToken=list_token)["items"]] == [True]
    assert [rule["role"] for rule in office.ok("list_acl_rules", calendarId=TEAM)["items"]] == ["owner"]
    assert [rule["role"] for rule in office.ok("list_acl_rules", calendarId=TEAM, syncToken=token)["items"]] == ["none"]
