import pytest

from benchmark.episode import Settings, verdict_on
from benchmark.formats.calendar_gym import read_scenario
from benchmark.scenario import Scenario
from runs.agents.built_in import baseline
from runs.authoring.reference_drafts import draft_from
from scenarios.models import Draft
from tests.support.drafts import Page
from tests.support.outside.gym import Gym
from tests.support.outside.systems import attempt, registered, replayed, served
from tests.support.playing import played, suite_of

pytestmark = [pytest.mark.django_db, pytest.mark.slow]

BOBS = "SELECT COUNT(*) FROM calendars WHERE summary = 'Trips' AND user_id = 'bob_developer'"
OWN_SEED = "INSERT INTO users (user_id, email, static_token) VALUES ('bob_developer', 'bob.smith@techcorp.com', 't');"
CREATE = "create_calendar", {"summary": "Trips"}


def imported(query=BOBS, seed=None, **changes):
    file = {
        "user_prompt": "Make me a calendar called Trips.",
        "context": {"actingUserEmail": "bob.smith@techcorp.com"},
        "seed_database_file": "seed.sql" if seed else "",
        "verifiers": [
            {"verifier_type": "database_state", "validation_config": {"query": BOBS, "expected_value": 1}},
            {"verifier_type": "tool_execution", "validation_config": {"expected_tools": ["create_calendar"]}},
        ],
    }
    document = read_scenario(file, name="trips", beside=lambda name: seed.encode()).to_json()
    document["checks"][0]["query"] = query
    return Scenario.from_json({**document, "outside": {"system": "gym", "kind": "calendar_gym", **changes}})


@pytest.fixture
def gym():
    gym = Gym()
    with served(gym.app) as url:
        assert not registered("gym", "calendar_gym", url).test_fault
        yield gym


def test_an_imported_scenario_is_verified_by_the_gym_and_regraded_without_it(gym, model_server, viewer_client):
    episode = attempt(imported(), model_server, ("get_calendar", {"calendarId": "x"}), CREATE)

    _, missing, made, *_ = steps = episode.load_steps()
    assert (episode.outcome, missing.error["error_type"], made.result["id"]) == ("pass", "not_found", "new")
    assert BOBS in gym.queries and not gym.databases and not gym.channels_seen
    assert "token-of" not in replayed(viewer_client, episode) + str(steps)
    assert verdict_on(imported(), steps, Settings()).outcome == "pass"
    assert "needs a rerun" in verdict_on(imported("SELECT 1"), steps, Settings()).findings[0].message

    idle = played(suite_of(imported()), baseline("idle")).episodes.get()
    assert (idle.outcome, idle.finding_kind) == ("fail", "missing_write")


def test_a_seed_of_its_own_has_to_be_given_and_has_to_load(gym, model_server):
    def result(**changes):
        episode = attempt(imported(seed=OWN_SEED, **changes), model_server, CREATE)
        return episode.outcome or episode.error

    assert result(reset={"sql_content": OWN_SEED}) == "pass"
    assert "give the seed as outside.reset.sql_content" in result()
    assert "could not load the seed" in result(reset={"sql_content": OWN_SEED + "UPDATE users SET locale = 'en';"})


def test_a_verifier_that_writes_is_never_sent(gym, model_server):
    episode = attempt(imported("DELETE FROM calendars"), model_server, CREATE)
    assert (episode.outcome, episode.finding_kind) == ("ungraded", "cannot_grade")
    assert "DELETE FROM calendars" not in gym.queries


def test_the_editor_moves_an_imported_scenario_to_the_gym_and_a_pass_seeds_its_reference(
    gym, model_server, researcher_client
):
    simulated = {key: value for key, value in imported().to_json().items() if key != "outside"}
    page = Page(researcher_client, Draft.objects.create(document=simulated, revision=1))
    on_the_gym = Scenario.from_json(page.send({"outside.outside.system": "gym"}).send().document)
    assert on_the_gym.digest == imported().digest

    episode = attempt(on_the_gym, model_server, CREATE)
    [write, *_] = draft_from(episode, None).document["reference"]
    assert (write["tool"], write["args"]) == CREATE
    assert "create_calendar" in Page(researcher_client, draft_from(episode, None), open="reference.0").text
