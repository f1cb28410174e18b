import runpy

import pytest
from django.core.exceptions import ImproperlyConfigured

from tests.support.installation import ROOT


@pytest.fixture
def settings_with(monkeypatch):
    def read(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        return runpy.run_path(ROOT / "benchmark/site/settings.py")

    return read


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DATABASE_URL", "mysql://127.0.0.1/x"),
        ("DATABASE_URL", "postgresql://127.0.0.1"),
        ("DATABASE_URL", "postgresql://127.0.0.1:port/x"),
        ("DATABASE_URL", "postgresql://ada:hunter2/2@127.0.0.1/x"),
        ("DATABASE_URL", "postgresql://ada:hunter2#2@127.0.0.1/x"),
        ("REDIS_URL", "127.0.0.1:6379"),
        ("REDIS_URL", "redis://:hunter2@127.0.0.1:port"),
        ("REDIS_URL", "redis://127.0.0.1/queue"),
        ("REHEARSAL_URL", "rehearsal.example.org"),
        ("REHEARSAL_URL", "https://example.org/rehearsal"),
        ("REHEARSAL_HOME", "~no-such-user/data"),
        ("REHEARSAL_WORKER_THREADS", "many"),
        ("REHEARSAL_WORKER_THREADS", "0"),
        ("REHEARSAL_LEASE_SECONDS", "nan"),
        ("REHEARSAL_LOG_LEVEL", "loud"),
    ],
)
def test_a_bad_variable_is_named_without_its_password(settings_with, name, value):
    with pytest.raises(ImproperlyConfigured, match=f"^{name} must") as refusal:
        settings_with(**{name: value})
    assert "hunter2" not in str(refusal.value)


def test_variables_are_read_as_people_write_them(settings_with):
    read = settings_with(
        DATABASE_URL="postgres://ada:a%2Fb@db.example.org:5433/lab?sslmode=require\r",
        REHEARSAL_URL="HTTPS://Rehearsal.example.org/",
        REHEARSAL_SECRET_KEY="$tarts-with-a-dollar",
        REHEARSAL_WORKER_THREADS="",
    )
    database = read["DATABASES"]["default"]
    assert (database["PASSWORD"], database["NAME"], database["OPTIONS"]["sslmode"]) == ("a/b", "lab", "require")
    assert read["SESSION_COOKIE_SECURE"] and read["ALLOWED_HOSTS"][-1] == "rehearsal.example.org"
    assert (read["SECRET_KEY"], read["WORKER_THREADS"]) == ("$tarts-with-a-dollar", 64)
