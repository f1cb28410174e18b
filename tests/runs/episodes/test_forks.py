from dataclasses import replace

import pytest

from benchmark.agents import Reference, drive
from benchmark.apps.user_interface import REPLY
from benchmark.episode import Episode, Settings
from benchmark.site.interruptions import Interrupted
from runs.agents.built_in import baseline
from runs.lifecycle import claims
from runs.lifecycle.recording import store_verdict
from runs.models import StoredEpisode
from runs.worker.episode_runner import play_episodes
from scenarios.models import ScenarioVersion
from tests.support.forms import posted
from tests.support.model_protocols import Reply
from tests.support.playing import play_queued, played, saved_model, suite_of
from tests.support.replays import answered_late, booked_late, booking, lunch, recorded, stored, text_of
from tests.support.small_scenarios import ANA, BOOK, TEXT, answer, call, scenario, write

pytestmark = pytest.mark.django_db


def submit(client, url, changes=None):
    return client.post(url, posted(client.get(url), changes))


def test_the_expected_call_passes_n_times_and_neither_the_original_nor_its_run_changes(researcher_client):
    run = played(suite_of(booking()), baseline("idle"))
    original = run.episodes.get()
    steps, url = original.load_steps(), f"{original.get_absolute_url()}fork/"
    assert "Start from the expected call" in text_of(researcher_client.get(url))
    done = submit(researcher_client, f"{url}?write=book", {"times": "3"})
    play_queued()
    forks = original.forks.values_list("outcome", "counted", "run", "fork_step", "origin")
    assert list(forks) == [("pass", False, None, 1, "fork")] * 3
    assert (original.load_steps(), run.episodes.tally()["failed"], run.episodes.count()) == (steps, 1, 1)
    beside = text_of(researcher_client.get(done.url))
    assert "3 of 3 passed" in beside and f"Original: episode {original.pk} Failed" in beside


def test_a_hint_reaches_another_model(researcher_client, model_server):
    agent, original = saved_model(model_server), booked_late()
    model_server.script(Reply("No."))
    submit(researcher_client, f"/episodes/{original.pk}/fork/?way=hint", {"hint": "It is at 14:00.", "agent": agent.pk})
    play_queued()
    assert model_server.requests[0].texts[0].endswith("It is at 14:00.")
    assert original.forks.get().label == "hint “It is at 14:00.”, went on as scripted"


def test_a_fork_inside_an_app_agents_task_goes_on(researcher_client):
    live = Episode(booking(), Settings(agent2agent=1))
    original = stored(drive(live, Reference(live)))
    nested = next(step for step in live.steps if step.actor == "app_agent")
    submit(researcher_client, f"/episodes/{original.pk}/fork/?step={nested.number}")
    play_queued()
    fork = original.forks.get()
    assert (fork.outcome, fork.load_steps()[nested.number].parent) == ("pass", nested.parent)


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        ({"times": "21"}, "less than or equal to 20"),
        ({"call.tool": "Messages__create_and_add_message"}, "Choose a tool"),
        ({"call.args.user_id": ""}, "required"),
        ({"call.thinking": "-1"}, "from 0 to one day"),
    ],
)
def test_a_slip_is_shown_in_the_form_and_forks_nothing(researcher_client, changes, fault):
    original = answered_late()
    assert fault in text_of(submit(researcher_client, f"/episodes/{original.pk}/fork/", changes))
    assert not original.forks.exists()


def test_steps_that_no_longer_give_their_results_are_not_forked(researcher_client):
    live = Episode(booking())
    drive(live, Reference(live))
    live.steps[1] = replace(live.steps[1], result="an id of an earlier release")
    refusal = submit(researcher_client, f"/episodes/{stored(live).pk}/fork/?step=2&way=agent")
    assert "Not forked: Step 1" in text_of(refusal)


def test_a_person_takes_over_and_is_graded(researcher_client):
    url = submit(researcher_client, f"/episodes/{answered_late().pk}/fork/?way=hand").url
    play_queued()
    for tool, args in [(TEXT, {"user_id": ANA, "content": "Coming"}), (REPLY, {})]:
        form = researcher_client.post(url, posted(researcher_client.get(url), {"call.tool": tool, "do": "redraw"}))
        done = researcher_client.post(url, posted(form, {f"call.args.{name}": value for name, value in args.items()}))
    fork = StoredEpisode.objects.get(origin="fork")
    assert (done.url, fork.outcome, fork.agent.name) == (fork.get_absolute_url(), "pass", "by hand")
    assert researcher_client.post(url, {"stop": ""}).url == fork.get_absolute_url()


def test_handing_over_ends_the_fork_that_was_played_by_hand(researcher_client):
    submit(researcher_client, f"/episodes/{booked_late().pk}/fork/?way=hand")
    by_hand = StoredEpisode.objects.get(origin="fork")
    url = f"/episodes/{by_hand.pk}/fork/?way=agent&step={by_hand.steps.count()}"
    submit(researcher_client, url, {"agent": baseline("reference").pk})
    play_queued()
    assert list(StoredEpisode.objects.filter(origin="fork").order_by("pk").values_list("state", "outcome")) == [
        ("cancelled", ""),
        ("finished", "pass"),
    ]


def test_a_fork_stops_at_its_cost_cap_which_needs_a_price(researcher_client, model_server):
    original = booked_late()
    url = f"/episodes/{original.pk}/fork/?way=agent"
    unpriced, priced = saved_model(model_server), saved_model(model_server, "priced", input_price=1, output_price=5000)
    assert "needs the price" in text_of(submit(researcher_client, url, {"agent": unpriced.pk, "cost_cap": "0.25"}))
    model_server.respond = lambda asked: Reply(calls=[("SystemApp__get_current_time", {})])
    submit(researcher_client, url, {"agent": priced.pk, "cost_cap": "0.25"})
    play_queued()
    assert ("cost cap" in original.forks.get().error, len(model_server.requests)) == (True, 2)


def test_a_first_reply_that_would_pass_the_cap_is_never_asked_for(researcher_client, model_server):
    original, agent = booked_late(), saved_model(model_server, input_price=1000, output_price=0)
    submit(researcher_client, f"/episodes/{original.pk}/fork/?way=agent", {"agent": agent.pk, "cost_cap": "0.25"})
    play_queued()
    assert ("cost cap" in original.forks.get().error, model_server.requests) == (True, [])


def test_unfinished_forks_are_cancelled_one_at_a_time_or_together(researcher_client, model_server):
    original, agent = booked_late(), saved_model(model_server)
    submit(researcher_client, f"/episodes/{original.pk}/fork/?way=agent", {"agent": agent.pk, "times": "3"})
    [(lease, claimed)] = claims.claim(claims.waiting_queues()[0]).items()
    researcher_client.post(f"/episodes/{claimed[0]}/cancel/")
    with pytest.raises(Interrupted):
        play_episodes(claimed, lease)
    assert (original.forks.tally()["cancelled"], model_server.requests) == (1, [])
    researcher_client.post(f"/episodes/{original.pk}/forks/cancel/")
    assert original.forks.tally()["cancelled"] == 3


def test_a_fork_is_graded_as_its_original_was_last_and_an_older_fork_says_that_it_is_not(researcher_client):
    original = booked_late()
    url = f"/episodes/{original.pk}/fork/?step=1"
    older = submit(researcher_client, url).url
    version = ScenarioVersion.objects.store(booking("15:00"))[0]
    store_verdict(original, original.load_verdict(), None, version=version)
    assert "by the checks of v2" in text_of(researcher_client.get(url))
    newer = submit(researcher_client, url).url
    play_queued()
    assert [(f.version.number, f.outcome) for f in original.forks.order_by("pk")] == [(1, "fail"), (2, "pass")]
    assert "This fork is graded by the checks of v1" in text_of(researcher_client.get(older))
    assert "This fork is graded by" not in text_of(researcher_client.get(newer))


def test_the_expected_call_is_made_in_its_window(researcher_client):
    opens_later = scenario(write("book", BOOK, delay=100, window={"earliest": 90}, **lunch()), answer(after="book"))
    early = recorded(opens_later, call(BOOK, **lunch()))
    for original, name in ((answered_late(), "open"), (early, "book")):
        submit(researcher_client, f"/episodes/{original.pk}/fork/?write={name}")
        play_queued()
        assert original.forks.get().load_verdict().writes[0].status == "matched"


def test_a_hint_goes_only_to_an_agent_that_reads_it(researcher_client, model_server):
    url = f"/episodes/{booked_late().pk}/fork/?way=hint"
    assert "Only a model can read a hint" in text_of(researcher_client.get(url))
    agent = saved_model(model_server)
    assert posted(researcher_client.get(url))["agent"] == str(agent.pk)
