"""A person of each role, and a Django test client signed in as each."""

import pytest
from django.contrib.auth import get_user_model
from django.test import Client


def signed_in(user):
    client = Client()
    client.force_login(user)
    return client


@pytest.fixture
def viewer(db):
    return get_user_model().objects.create_user("vera", "viewer")


@pytest.fixture
def researcher(db):
    return get_user_model().objects.create_user("rosa", "researcher")


@pytest.fixture
def admin(db):
    return get_user_model().objects.create_user("ada", "admin")


@pytest.fixture
def viewer_client(viewer):
    return signed_in(viewer)


@pytest.fixture
def researcher_client(researcher):
    return signed_in(researcher)


@pytest.fixture
def admin_client(admin):
    return signed_in(admin)
