import re

from django.test import Client

from accounts.models import ApiToken


def test_a_token_is_shown_once_and_stored_only_as_a_hash(viewer_client):
    response = viewer_client.post("/account/tokens/", {"name": "nightly"})
    secret = re.search(r"rh1_[\w-]+", response.text).group()
    assert "no-store" in response.headers["Cache-Control"]
    assert secret not in viewer_client.get("/account/tokens/").text
    assert secret[4:-4] not in str(list(ApiToken.objects.values()))
    assert ApiToken.objects.find(secret).name == "nightly"


def test_only_its_owner_revokes_a_token(viewer, viewer_client, researcher_client):
    script = Client(headers={"Authorization": f"Bearer {ApiToken.objects.issue(viewer, 'nightly')}"})
    revoke = f"/account/tokens/{ApiToken.objects.get().pk}/revoke/"
    assert researcher_client.post(revoke).status_code == 404
    assert script.get("/api/v1/schema/").status_code == 200
    assert ApiToken.objects.get().last_used_at
    viewer_client.post(revoke)
    assert script.get("/api/v1/schema/").status_code == 401
