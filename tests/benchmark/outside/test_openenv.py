import pytest

from benchmark.episode import Settings, verdict_on
from benchmark.outside import OutsideFault, connect
from benchmark.scenario import Scenario
from runs.agents.built_in import baseline
from tests.support.outside.systems import attempt, registered, replayed
from tests.support.playing import played, suite_of

pytestmark = pytest.mark.django_db


def on(system, reference=(), **outside):
    document = {"name": "real", "start": "2026-03-02T09:00", "task": "Win.", "reference": list(reference)}
    return Scenario.from_json({**document, "outside": system.in_a_document() | outside})


def guess(number):
    return "guess__step", {"number": number}


@pytest.fixture
def guessing(stock_openenv):
    return registered("guess", "openenv", f"{stock_openenv}/guess/")


def test_an_action_from_the_schema_is_driven_to_its_reward(guessing, model_server, viewer_client):
    scenario = on(guessing, reset={"offset": 7}, pass_at=0.7)
    episode = attempt(scenario, model_server, guess(-1), guess(3), guess(7))

    assert (episode.outcome, episode.credit, episode.ending, episode.calls) == ("pass", 0.75, "finished", 3)
    _, opening, refused, wrong, *_ = steps = episode.load_steps()
    assert "Guess my number." in opening.notification and "Guess my number." in str(model_server.requests[0].body)
    assert "number: Input should be greater" in refused.error["message"] and wrong.result == {"hint": "Higher."}
    assert "guess gave 0.75" in replayed(viewer_client, episode)

    stricter = verdict_on(on(guessing), steps, Settings())
    assert (stricter.outcome, stricter.reward, [f.kind for f in stricter.findings]) == ("fail", 0.75, ["low_reward"])
    assert verdict_on(on(guessing, score="last"), steps, Settings()).reward == 1


def test_tool_actions_are_driven_to_their_reward_one_session_after_another(stock_openenv, model_server):
    counting = registered("count", "openenv", f"{stock_openenv}/tools")
    add = [{"id": f"a{n}", "tool": "count__add", "args": {"amount": n}} for n in (2, 3)]
    run = played(suite_of(on(counting, add)), baseline("reference"), baseline("idle"), repeats=2)
    results = sorted(run.episodes.values_list("agent__name", "outcome", "credit"))
    assert results == [("idle", "fail", 0)] * 2 + [("reference", "pass", 1)] * 2

    episode = attempt(on(counting), model_server, ("count__add", {"amount": -1}), ("count__add", {"amount": 6}))
    _, refused, too_much, _ = episode.load_steps()
    assert "only upwards" in refused.error["message"] and too_much.result == 6
    assert (episode.outcome, episode.finding_kind) == ("fail", "low_reward")


def test_an_environment_that_breaks_errors_the_episode(guessing, model_server):
    episode = attempt(on(guessing), model_server, guess(13))
    assert (episode.state, episode.error_owner) == ("errored", "outside") and "unlucky" in episode.error


def test_a_full_server_says_so(guessing):
    with connect(guessing.address()), pytest.raises(OutsideFault, match="no room"), connect(guessing.address()):
        pass
