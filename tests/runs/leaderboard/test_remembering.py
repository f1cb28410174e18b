import pytest

from benchmark.grading import Verdict
from runs.built_in import exact_judge
from runs.leaderboard.remembering import store_tallies, tallies_of, untallied_runs
from runs.leaderboard.tallies import add_up
from runs.models import StoredTallies
from runs.recording import store_verdict
from tests.support.results import made_up, small_suite
from tests.support.waiting import wait_until


@pytest.fixture
def run(db):
    made = made_up(
        small_suite(3), {"a": "PPF PFE", "b": "UPF PPP"}, each={"cost": 0.5, "calls": 4}, judge=exact_judge()
    )
    made.refresh_from_db()
    store_tallies(made.pk, made.changes)
    return made


def passes(run):
    run.refresh_from_db()
    return sum(tally.totals["passed"] for tally in tallies_of([run])[run.pk])


def test_stored_tallies_are_read_in_one_query_and_lose_nothing(run, django_assert_num_queries):
    with django_assert_num_queries(1):
        stored = tallies_of([run])[run.pk]
    assert list(map(vars, stored)) == list(map(vars, add_up([run.pk])[run.pk]))
    assert not untallied_runs()


def test_a_new_verdict_outdates_them(run):
    store_verdict(run.episodes.filter(outcome="fail").first(), Verdict("pass", "strict"), None)
    assert passes(run) == 8
    assert untallied_runs() == {(run.pk, run.changes)}


def test_another_release_does_not_read_them(run):
    StoredTallies.objects.update(product_version="0.0.1", body=[])
    assert passes(run) == 7
    assert untallied_runs() == {(run.pk, run.changes)}


def test_a_worker_stores_them(installation):
    installation.env["REHEARSAL_SWEEP_SECONDS"] = "0.1"
    installation.worker()
    installation.manage("evaluate", "--suite", "starter", "--agent", "idle")
    count = "from runs.models import StoredTallies; print(StoredTallies.objects.count())"
    wait_until(lambda: installation.python(count) == "1")
