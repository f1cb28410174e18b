import copy

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env

import benchmark
from benchmark.apps.user_interface import REPLY
from benchmark.library import family_names
from tests.support.small_scenarios import BOOK, CART, UNBOOK, answer, scenario, write

CHORES = scenario(write("a", UNBOOK, event_id="e1"), write("b", CART, item_id="tea"), answer(after=["a", "b"]))
DELETE = {"tool": UNBOOK, "args": {"event_id": "e1"}}
BUY = {"tool": CART, "args": {"item_id": "tea"}}
DONE = {"tool": REPLY, "args": {"content": "Done."}}


def started(loaded=CHORES, **options):
    env = benchmark.Env(loaded, **options)
    env.reset(seed=0)
    return env


def rewards(env, *actions):
    return [env.step(action)[1] for action in actions]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("source", [CHORES, benchmark.load("calendar-sandbox"), benchmark.family(family_names()[0])])
def test_gymnasiums_own_checker(source):
    spec = gymnasium.envs.registration.EnvSpec("Rehearsal-v0", lambda: benchmark.Env(source))
    check_env(gymnasium.make(spec).unwrapped)


def test_the_reward_is_the_verdict():
    assert rewards(started(), DELETE, BUY, DONE) == [0, 0, 1]
    assert rewards(started(), DELETE, DONE) == [0, 0]


def test_partial_credit_sums_to_the_same_and_cannot_be_farmed():
    assert rewards(started(partial_credit=True), DELETE, BUY, DONE) == pytest.approx([1 / 3] * 3)
    undo = {"tool": "Shopping__remove_from_cart", "args": {"item_id": "tea"}}
    assert rewards(started(partial_credit=True), BUY, undo, BUY, BUY, DONE) == pytest.approx([1 / 3, 0, 0, 0, -1 / 3])


def test_an_ungraded_end_is_flagged():
    env = started()
    rewards(env, DELETE, BUY)
    _, reward, terminated, truncated, info = env.step({"tool": REPLY, "args": {"content": "All set"}})
    assert (reward, terminated, truncated, info["ungraded"]) == (0, True, False, True)
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(DONE)


def test_the_step_limit_truncates():
    assert started(settings=benchmark.Settings(max_steps=1)).step(BUY)[2:4] == (False, True)


def test_the_task_comes_first_and_a_reply_rests_until_the_next_turn():
    more = {"id": "more", "after": "first", "delay": 60, "say": "And?"}
    env = benchmark.Env(scenario(answer("first"), answer("second", "more"), events=[more]))
    assert env.reset()[0]["notifications"] == [{"from": "user", "at": 0, "text": "Do it."}]
    assert env.step(DONE | {"thinking": 9.5})[0]["notifications"] == [{"from": "user", "at": 70, "text": "And?"}]


def test_a_refused_call_is_an_observation():
    observation = started().step({"tool": BOOK, "args": "nonsense"})[0]
    assert (observation["result"], observation["error"]["error_type"]) == (None, "format_error")


@pytest.mark.parametrize("clone", [benchmark.Env.clone, copy.deepcopy])
def test_a_clone_goes_its_own_way(clone):
    env = started(partial_credit=True)
    env.step(DELETE)
    twin = clone(env)
    assert rewards(twin, DONE) == pytest.approx([-1 / 3])
    assert rewards(env, BUY, DONE) == pytest.approx([1 / 3, 1 / 3])


def test_each_reset_deals_a_fresh_scenario_from_a_family():
    env = benchmark.Env(benchmark.family(family_names()[0]))
    first, second, again = (env.reset(seed=seed) for seed in (1, None, 1))
    assert first == again
    assert first[1]["scenario"] != second[1]["scenario"]
    assert REPLY in [tool["name"] for tool in env.tools]
