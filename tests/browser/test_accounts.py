from playwright.sync_api import expect

from tests.support.browser import assert_accessible

PASSWORD = "a long walk to the harbour"


def test_an_invited_person_chooses_a_password_signs_in_and_makes_a_token(page, anonymous_page, site):
    page.goto("/account/tokens/")
    page.locator(".top-bar summary").click()
    page.get_by_role("link", name="People").click()
    page.get_by_label("Username").fill("noor")
    page.get_by_role("button", name="Make an invitation link").click()
    link = page.locator("pre").inner_text()

    noor = anonymous_page
    noor.goto(link)
    noor.get_by_label("New password", exact=True).fill(PASSWORD)
    noor.get_by_label("New password again").fill(PASSWORD)
    noor.get_by_role("button", name="Save the password").click()
    noor.locator(".top-bar summary").click()
    noor.get_by_role("button", name="Sign out").click()

    noor.goto("/account/tokens/")
    noor.get_by_label("Username").fill("Noor")
    noor.get_by_label("Password").fill(PASSWORD)
    assert_accessible(noor)
    noor.get_by_role("button", name="Sign in").click()
    noor.get_by_label("Name").fill("<b>nightly</b>")
    noor.get_by_role("button", name="Make a token").click()
    noor.context.grant_permissions(["clipboard-read", "clipboard-write"])
    noor.get_by_role("button", name="Copy").click()
    expect(noor.get_by_role("button", name="Copied")).to_be_visible()
    expect(noor.get_by_role("rowheader")).to_have_text("<b>nightly</b>")
    assert_accessible(noor)

    headers = {"Authorization": f"Bearer {noor.evaluate('navigator.clipboard.readText()')}"}
    assert site.get("/api/v1/schema/", signed_in=False, headers=headers).status == 200
    noor.once("dialog", lambda question: question.accept())
    noor.get_by_role("button", name="Revoke").click()
    expect(noor.get_by_text("No tokens yet")).to_be_visible()
    assert site.get("/api/v1/schema/", signed_in=False, headers=headers).status == 401
