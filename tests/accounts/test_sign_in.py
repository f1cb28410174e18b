from datetime import timedelta

import pytest
from django.contrib.auth import get_user
from django.test import Client
from django.utils import timezone

from accounts import throttle
from accounts.links import sign_in_path
from accounts.models import SignInAttempt, User
from tests.support.clients import signed_in

PASSWORD = "a long walk to the harbour"


@pytest.fixture
def rosa(db):
    return User.objects.create_user("rosa", "researcher", PASSWORD)


def signs_in(password, username="rosa", address="192.0.2.1"):
    client = Client(REMOTE_ADDR=address)
    client.post("/signin/", {"username": username, "password": password})
    return get_user(client).is_authenticated


def link_works(path):
    client = Client()
    client.get(path)
    return get_user(client).is_authenticated


def test_a_link_signs_the_owner_in_as_an_admin_by_a_plain_get(client, db):
    assert client.get(sign_in_path(User.objects.local_owner())).url == "/"
    assert get_user(client).is_admin


def test_a_later_start_leaves_the_owners_link_working(db):
    path = sign_in_path(User.objects.local_owner())
    User.objects.local_owner()
    assert link_works(path)


def test_a_link_expires(rosa, client):
    response = client.get(sign_in_path(rosa, timedelta(seconds=-1)))
    assert response.status_code == 403
    assert "signin_link" in response.text
    assert not get_user(client).is_authenticated


def test_a_link_cannot_be_turned_into_someone_elses(rosa, admin):
    assert not link_works(sign_in_path(rosa).replace(f"/{rosa.pk}.", f"/{admin.pk}."))


def test_a_username_may_be_typed_in_any_case(rosa):
    assert signs_in(PASSWORD, " Rosa ")
    assert not signs_in(PASSWORD.upper())


def test_signing_in_never_leads_to_another_site(rosa, client):
    response = client.post("/signin/", {"username": "rosa", "password": PASSWORD, "next": "https://example.org/"})
    assert response.url == "/"


def test_after_five_wrong_passwords_even_the_right_one_has_to_wait(rosa):
    for _ in range(5):
        assert not signs_in("wrong", "ROSA")
    assert not signs_in(PASSWORD)
    assert signs_in(PASSWORD, address="192.0.2.2")
    SignInAttempt.objects.update(made_at=timezone.now() - timedelta(minutes=16))
    assert signs_in(PASSWORD)


def test_right_passwords_do_not_count(rosa):
    assert all(signs_in(PASSWORD) for _ in range(7))


def test_guesses_from_many_addresses_are_limited(rosa):
    for number in range(throttle.PER_USERNAME):
        signs_in("wrong", address=f"198.51.100.{number}")
    assert not signs_in(PASSWORD)


def test_guesses_at_many_usernames_are_limited(rosa):
    for number in range(throttle.PER_ADDRESS):
        signs_in("wrong", username=f"person{number}")
    assert not signs_in(PASSWORD)


def test_a_new_password_needs_the_old_one_and_ends_other_sessions_and_links(rosa):
    here, elsewhere, link = signed_in(rosa), signed_in(rosa), sign_in_path(rosa)
    new = {"new_password1": "seven quiet lanterns", "new_password2": "seven quiet lanterns"}
    assert "not your current password" in here.post("/account/password/", {**new, "old_password": "wrong"}).text
    assert signs_in(PASSWORD)

    here.post("/account/password/", {**new, "old_password": PASSWORD})
    assert signs_in("seven quiet lanterns")
    assert get_user(here).is_authenticated
    assert not get_user(elsewhere).is_authenticated
    assert not link_works(link)


def test_a_weak_password_is_refused(viewer_client):
    response = viewer_client.post("/account/password/", {"new_password1": "password", "new_password2": "password"})
    assert "too short" in response.text
