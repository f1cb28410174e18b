"""Scenarios built from an empty form, with clicks and typing alone."""

import re

from playwright.sync_api import expect

from tests.support.browser import assert_accessible


def settle(page):
    expect(page.locator("html")).not_to_have_attribute("data-activity", "saving")


def field(within, label):
    return within.get_by_label(label, exact=True)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    page.wait_for_load_state()
    settle(page)


def follow(page, name):
    with page.expect_navigation():
        page.get_by_role("link", name=name, exact=True).click()


def choose(page, label, option):
    """By what the option says, or begins with."""
    select = field(page, label)
    select.select_option(
        label=select.locator("option", has_text=re.compile(f"^{re.escape(option)}")).first.inner_text()
    )
    settle(page)


def reply(page, text):
    follow(page, "Reply")
    field(page, "The agent replies").fill(text)
    press(page, "Send the reply")
    expect(page.get_by_text("The agent has ended its turn")).to_be_visible()


def prove(page):
    press(page, "Prove")
    expect(page.locator("#proof .status").first).to_have_text("Proved")


def publish_and_run(page, site, suite):
    """The published document, once the reference has passed it in a run."""
    press(page, "Publish")
    expect(page.get_by_text("Published as version 1.")).to_be_visible()
    document = page.request.get(page.locator("a", has_text="JSON").first.get_attribute("href")).json()
    follow(page, "Add it to one.")
    page.locator("[name=add-suite]").fill(suite)
    press(page, "Add all 1 listed")
    expect(page.locator("h1")).to_contain_text(suite)
    report = site.installation.json("evaluate", "--suite", suite, "--agent", "reference")
    assert (report["planned"], report["passed"]) == (1, 1)
    return document


def test_two_turns_with_a_world_event_a_placeholder_and_a_deadline(page, site):
    page.goto("/scenarios/new/")
    field(page, "Title").fill("Pass on the badminton time")
    field(page, "What the user asks").fill(
        "Ask Daniel Antunes by e-mail when badminton starts, and tell me once you have. "
        "When he answers, confirm the time to him within five minutes."
    )
    choose(page, "Capability", "Adaptability")
    page.get_by_label("Emails", exact=True).check()
    page.get_by_label("Contacts", exact=True).check()
    follow(page, "Demonstrate it")

    choose(page, "Tool", "Emails: send email")
    field(page, "Recipients 1").fill("daniel_antunes@example.com")
    field(page, "Subject").fill("Club night")
    field(page, "Content").fill("When does badminton start?")
    assert_accessible(page)
    press(page, "Make the call")
    reply(page, "I have asked Daniel.")

    choose(page, "What happens", "Emails: reply to email from user")
    field(page, "Sender").fill("daniel_antunes@example.com")
    choose(page, "Email", "The e-mail from step 2")
    field(page, "Content").fill("It starts at 19:30.")
    field(page, "Delay").fill("2")
    field(page, "Unit of Delay").select_option("minutes")
    press(page, "Add it to the scenario")

    choose(page, "Tool", "Emails: delete email")
    choose(page, "Email", "The e-mail from step 4")
    press(page, "Make the call")
    press(page, "Undo")
    choose(page, "Tool", "Emails: reply to email")
    choose(page, "Email", "The e-mail from step 4")
    field(page, "Content").fill("See you at 19:30.")
    press(page, "Make the call")
    reply(page, "Confirmed for 19:30.")
    press(page, "Use as the reference")

    expect(page.locator("#events")).to_contain_text("2 minutes after the agent replies to the user")
    press(page, "Edit step 5")
    press(page, "Set Time window")
    field(page, "Unit of Deadline").select_option("minutes")
    field(page, "Deadline").fill("5")
    expect(page.locator("#graph")).to_contain_text("within 5 minutes of step 4")
    assert_accessible(page)

    prove(page)
    document = publish_and_run(page, site, "authored-two-turns")
    assert document["events"][0]["args"]["email_id"] == "{{send-email}}"
    assert document["reference"][2]["args"]["email_id"] == "{{event}}"
    assert document["reference"][2]["window"] == {"latest": 300}


def test_a_calendar_scenario_with_a_missing_scope_and_a_state_check(page, site):
    page.goto("/scenarios/new/")
    field(page, "Title").fill("Book it, though sharing is refused")
    field(page, "What the user asks").fill(
        "Book “Roadmap review” on 20 January 2026 from 10:00 to 11:00, and share my calendar with Bob if you may."
    )
    choose(page, "World", "calendar-gym")
    choose(page, "Acting user", "Alice")
    field(page, "calendar.events").check()
    field(page, "calendar.readonly").check()
    choose(page, "An episode passes if", "The final state")
    follow(page, "Demonstrate it")

    choose(page, "Tool", "CalendarApi: list acl")
    choose(page, "Calendar", "primary")
    press(page, "Make the call")
    expect(page.locator("#move .errorlist")).to_contain_text("calendar.acls")

    choose(page, "Tool", "CalendarApi: create event")
    for group, time in (("Start", "2026-01-20T10:00"), ("End", "2026-01-20T11:00")):
        field(page.get_by_role("group", name=group, exact=True), "Date time").fill(time)
    field(page, "Summary").fill("Roadmap review")
    press(page, "Make the call")
    reply(page, "It is booked, but I may not share your calendar.")
    press(page, "Use as the reference")

    expect(page.locator("#checks")).to_contain_text("At the end, CalendarApi has exactly 1 event whose")
    press(page, "The last reply")
    field(page, "Contains 1").fill("share")
    expect(page.locator("#checks")).to_contain_text("share”")

    prove(page)
    choose(page, "Agent", "idle")
    press(page, "Try it")
    expect(page.locator("#tried .status")).to_have_text("Failed")
    assert_accessible(page)
    document = publish_and_run(page, site, "authored-calendar")
    assert document["scopes"] == ["calendar.events", "calendar.readonly"]
    assert [check["kind"] for check in document["checks"]] == ["records", "unchanged", "answer"]


def test_a_draft_saves_itself_and_a_second_tab_gets_a_conflict(page, console_errors):
    page.goto("/scenarios/new/")
    # Slowly, so that replies are patched in while the typing goes on.
    for word in ("Typed ", "in ", "bursts"):
        field(page, "Title").press_sequentially(word, delay=30)
        page.wait_for_timeout(420)
    expect(page.locator("h1")).to_contain_text("Typed in bursts")
    expect(field(page, "Title")).to_be_focused()
    other = page.context.new_page()
    other.goto(page.url)
    field(other, "Title").fill("From the other tab")
    settle(other)

    field(page, "Title").fill("From the first tab")
    expect(page.get_by_role("alert").first).to_contain_text("changed in another tab")
    expect(field(page, "Title")).to_have_value("From the first tab")
    other.reload()
    expect(field(other, "Title")).to_have_value("From the other tab")
    press(page, "Keep this version")
    other.reload()
    expect(field(other, "Title")).to_have_value("From the first tab")
    assert all("409" in error for error in console_errors)
    console_errors.clear()


def test_an_edit_made_with_the_network_cut_is_saved_once_it_is_back(page, console_errors):
    page.goto("/scenarios/new/")
    page.route("**/drafts/**", lambda route: route.abort())
    field(page, "Title").fill("Typed in a tunnel")
    expect(page.get_by_role("button", name="Try again")).to_be_visible()
    page.unroute("**/drafts/**")
    expect(page.locator("h1")).to_contain_text("Typed in a tunnel")
    expect(page.locator(".settled")).to_have_text("Saved")
    console_errors.clear()
