import pytest
from starlette.responses import JSONResponse, RedirectResponse

from benchmark.scenario.text import parse_yaml
from scenarios.models import OutsideSystem
from tests.support.drafts import Page, draft
from tests.support.library import stored
from tests.support.outside.systems import TOKEN, registered, served

pytestmark = pytest.mark.django_db

NEW = "/worlds/systems/new/"
FIELDS = {"name": "notes", "kind": "mcp", "url": "http://127.0.0.1:1/mcp", "concurrency": 1, "timeout": 60}


def test_an_admin_registers_and_tests_a_system_and_others_see_no_address(admin_client, researcher_client, notes):
    saved = admin_client.post(NEW, FIELDS | {"url": notes.url, "token": TOKEN}, follow=True)
    system = OutsideSystem.objects.get()
    assert "Not tested" in saved.text and TOKEN not in system.encrypted_token

    tested = admin_client.post(f"{system.get_absolute_url()}test/", follow=True)
    assert "Works" in tested.text and "Keep a &lt;b&gt;note" in tested.text and notes.url in tested.text
    assert TOKEN not in tested.text + admin_client.get(f"{system.get_absolute_url()}edit/").text
    seen = researcher_client.get(system.get_absolute_url())
    assert notes.url not in seen.text + researcher_client.get("/worlds/systems/").text

    version = stored(**parse_yaml(seen.context["yaml"]))
    assert "notes__notes_add" in researcher_client.get(version.get_absolute_url()).text


def test_a_new_address_clears_the_token_and_the_tools(admin_client, notes):
    system = registered("notes", "mcp", notes.url, TOKEN)
    admin_client.post(f"{system.get_absolute_url()}edit/", FIELDS | {"url": notes.url, "timeout": 5})
    assert OutsideSystem.objects.get().address().token == TOKEN
    admin_client.post(f"{system.get_absolute_url()}edit/", FIELDS)
    assert OutsideSystem.objects.values_list("encrypted_token", "listing").get() == ("", None)


@pytest.mark.parametrize(
    "changes",
    [
        {"url": "ftp://127.0.0.1/"},
        {"url": "http://me:secret@127.0.0.1/"},
        {"name": "my notes"},
        {"token": "two words"},
        {"concurrency": 2, "kind": "calendar_gym"},
    ],
)
def test_a_faulty_field_is_named(admin_client, changes):
    assert list(admin_client.post(NEW, FIELDS | changes).context["form"].errors) == list(changes)[:1]


def test_a_test_says_what_is_wrong(notes):
    assert "refused the token with HTTP 401" in registered("a", "mcp", notes.url, "wrong").test_fault
    assert "HTTP 404" in registered("b", "openenv", notes.url, TOKEN).test_fault
    with served(JSONResponse({})) as url:
        assert "not what this kind of system sends" in registered("c", "calendar_gym", url).test_fault
    with served(JSONResponse("a" * 5_000_000)) as url:
        assert "larger than 4 MB" in registered("d", "openenv", url).test_fault
    with served(RedirectResponse(notes.url)) as url:
        assert "HTTP 307" in registered("e", "openenv", url).test_fault
    assert "connection" in registered("f", "mcp", url).test_fault


def test_the_editor_takes_a_systems_tools_and_keeps_them(researcher_client, notes):
    outside = registered("notes", "mcp", notes.url, TOKEN).in_a_document()
    notes.is_down = True
    page = Page(researcher_client, draft()).send({"outside.outside.system": "notes"})
    assert page.document["outside"] == outside == page.send().document["outside"]

    page.send({"outside.outside.reads": []}).send(do="new write").send({"item.tool": "notes__notes_add"})
    assert "reads" not in page.document["outside"] and 'name="item.args.pinned"' in page.text
    page.send({"item.args.text": "Tea"})
    for tab, words in [("demonstrate/", "A real system cannot be"), ("prompt/", "notes__echo"), ("proof/", "Tea")]:
        assert words in Page(researcher_client, page.draft, tab).text
    assert "outside" not in page.send({"outside.outside.system": ""}).document


def test_the_editor_sets_an_environments_pass_mark(researcher_client):
    listing = {"tools": [{"name": "step", "input_schema": {"properties": {"move": {"$ref": "#/$defs/Move"}}}}]}
    OutsideSystem.objects.create(name="game", kind="openenv", listing=listing)
    page = Page(researcher_client, draft(reference=[])).send({"outside.outside.system": "game"})
    page.send({"outside.outside.pass_at": "0.5", "outside.outside.score": "last"})
    assert page.document["outside"] == {"system": "game", "kind": "openenv", **listing, "pass_at": 0.5, "score": "last"}
    assert 'name="item.args.move"' in page.send(do="new write").send({"item.tool": "game__step"}).text
