from datetime import timedelta
from uuid import uuid4

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from benchmark.grading import Verdict
from runs.agents.built_in import exact_judge
from runs.lifecycle import controls
from runs.lifecycle.progress import Progress
from runs.lifecycle.recording import finish_episode, store_verdict
from runs.models import Run, StoredTallies, SuiteTallies, Worker
from runs.results.compare.comparison import compare
from runs.results.leaderboard import entrants, tally_cache
from runs.results.leaderboard.aggregate import add_up
from runs.results.leaderboard.board import leaderboard
from runs.results.leaderboard.tally_cache import TallyUpdater, changes_of_runs_on, store_tallies, tallies_of, tallies_on
from tests.support.results import made_up, small_suite
from tests.support.waiting import wait_until

EACH = {"cost": 0.5, "calls": 4}


@pytest.fixture
def suite(db):
    return small_suite(3)


@pytest.fixture
def run(suite):
    made = made_up(suite, {"a": "PPF PFE", "b": "UPF PPP"}, each=EACH, judge=exact_judge())
    store_tallies()
    return made


def passes(suite):
    return sum(row["counts"]["passed"] for row in leaderboard(suite)["rows"])


def reads_episodes(work):
    with CaptureQueriesContext(connection) as made:
        work()
    return any("runs_storedepisode" in query["sql"] for query in made)


def test_stored_tallies_lose_nothing_and_spare_the_episodes(run, suite):
    assert list(map(vars, tallies_of([run.pk]))) == list(map(vars, add_up([run.pk])[run.pk]))
    run.refresh_from_db()
    assert not reads_episodes(lambda: (leaderboard(suite), Progress(run)))
    assert Progress(run).total.to_dict() == run.episodes.tally() | {"pass_rate": 0.7}


def test_a_new_verdict_outdates_them(run, suite):
    assert passes(suite) == 7
    store_verdict(run.episodes.filter(outcome="fail").first(), Verdict("pass", "strict"), exact_judge())
    run.refresh_from_db()
    assert passes(suite) == Progress(run).total.counts["passed"] == 8


def test_another_release_does_not_read_them(run, suite):
    for model in (StoredTallies, SuiteTallies):
        model.objects.update(product_version="0.0.1", body=[])
    Run.objects.update(created_at=timezone.now())  # As for a process that has not seen it.
    assert passes(suite) == 7


def test_many_runs_are_merged_and_give_the_same_board(suite):
    for outcomes in ("PPF", "PFE", "FFP"):
        made_up(suite, {"a": outcomes, "b": "PPP"}, each=EACH)
        made_up(suite, {"a": outcomes}, max_steps=5)
    made_up(suite, {"a": "PQQ"}, each=EACH)
    one_by_one = leaderboard(suite)
    store_tallies()
    assert sorted(len(tally.runs) for tally in tallies_on(suite.pk, changes_of_runs_on(suite.pk))) == [1, 3, 3, 3]
    assert leaderboard(suite) == one_by_one


def test_a_row_of_many_runs_has_short_links_that_mean_just_it(suite, viewer_client, monkeypatch):
    monkeypatch.setattr(entrants, "MOST_RUNS_NAMED", 2)
    for settings in ({"max_steps": 5}, {}, {}, {}):
        made_up(suite, {"a": "PPF", "b": "PFF"}, **settings)
    a, _, b, _ = leaderboard(suite)["rows"]
    assert (len(a["runs"]), a["side"]) == (3, f"row:{a['runs'][0]}:{a['agent']['id']}")
    assert compare(a["side"], b["side"])["a"]["counts"]["planned"] == 9
    assert viewer_client.get(a["episodes"]).context["page"].paginator.count == 9
    assert viewer_client.get("/episodes/?row=999:1").context["page"].paginator.count == 0


def test_a_large_run_under_way_is_shown_as_a_worker_last_added_it_up(suite, monkeypatch):
    def pass_one():
        finish_episode(run.episodes.unfinished().first(), [], Verdict("pass", "strict"))

    monkeypatch.setattr(tally_cache, "MOST_LIVE_EPISODES", 2)
    run = made_up(suite, {"a": "PQQ QQQ"})
    TallyUpdater().keep_up()
    pass_one()
    worker = Worker.objects.create(pk=uuid4(), threads=1, alive_until=timezone.now() + timedelta(hours=1))
    assert passes(suite) == 1
    TallyUpdater().keep_up()
    assert passes(suite) == 2
    pass_one()
    worker.delete()
    assert passes(suite) == 3


def test_a_run_that_has_stopped_is_stored_once_it_stands_still(suite):
    run, keeper = made_up(suite, {"a": "PQQ"}), TallyUpdater()
    controls.cancel(run)
    assert [keeper.keep_up() or StoredTallies.objects.count() for _ in range(2)] == [0, 1]


def test_a_worker_stores_them(installation):
    installation.env["REHEARSAL_SWEEP_SECONDS"] = "0.1"
    installation.worker()
    installation.manage("evaluate", "--suite", "starter", "--agent", "idle")
    count = "from runs.models import SuiteTallies; print(SuiteTallies.objects.count())"
    wait_until(lambda: installation.python(count) == "1")
