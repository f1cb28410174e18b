"""A scenario cannot name a user or a scope that the app does not know."""

import pytest

import benchmark
from benchmark import InputError
from benchmark.scenario import Scenario


def sandbox(**fields):
    return Scenario.from_json({**benchmark.load("calendar-sandbox").to_json(whole_world=True), **fields})


@pytest.mark.parametrize(
    ("fields", "location", "message"),
    [
        ({"as": "alise@example.com"}, ("as",), "did you mean 'alice@example.com'"),
        ({"scopes": ["events", "calendar.freebuzy"]}, ("scopes", 1), "did you mean 'calendar.freebusy'"),
        (
            {"events": [{"id": "expiry", "tool": "expire_token", "as": "nobody"}]},
            ("events", 0, "as"),
            "no calendar user 'nobody'",
        ),
    ],
)
def test_a_typo_names_its_field(fields, location, message):
    with pytest.raises(InputError, match=message) as refusal:
        sandbox(**fields)
    assert [path for path, _ in refusal.value.problems] == [location]


def test_every_spelling_that_works_is_accepted():
    scopes = ["events", "calendar", "calendar.acls", "https://www.googleapis.com/auth/calendar.freebusy"]
    played = benchmark.play(sandbox(**{"as": "Bob@Example.com", "scopes": scopes}), [{"tool": "list_settings"}])
    assert played.to_dict()["steps"][0]["ok"]
