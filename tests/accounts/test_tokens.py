import re
import time

from django.test import Client

from accounts.models import ApiToken


def test_a_token_is_shown_for_a_while_and_stored_only_as_a_hash(viewer_client, monkeypatch):
    response = viewer_client.post("/account/tokens/", {"name": "nightly"}, follow=True)
    secret = re.search(r"rh1_[\w-]+", response.text).group()
    assert "no-store" in response.headers["Cache-Control"]
    assert secret not in viewer_client.get("/account/tokens/").text
    assert secret[4:-4] not in str(list(ApiToken.objects.values()))
    assert ApiToken.objects.find(secret).name == "nightly"
    shown_at = response.redirect_chain[0][0]
    assert secret in viewer_client.get(shown_at).text and ApiToken.objects.count() == 1
    later = time.time() + 601
    monkeypatch.setattr(time, "time", lambda: later)
    assert secret not in viewer_client.get(shown_at).text


def test_only_its_owner_revokes_a_token(viewer, viewer_client, researcher_client):
    script = Client(headers={"Authorization": f"Bearer {ApiToken.objects.issue(viewer, 'nightly')}"})
    revoke = f"/account/tokens/{ApiToken.objects.get().pk}/revoke/"
    assert researcher_client.post(revoke).status_code == 404
    assert script.get("/api/v1/schema/").status_code == 200
    assert ApiToken.objects.get().last_used_at
    viewer_client.post(revoke)
    assert script.get("/api/v1/schema/").status_code == 401
