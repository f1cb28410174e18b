import pytest

from benchmark.episode import Settings
from runs.agents.built_in import baseline
from runs.episodes.failures import FailureCounts, failures_of, in_order, with_causes
from runs.models import Agent, StoredEpisode
from tests.support.playing import played, suite_of
from tests.support.replays import booked_late, booking, knock, text_of
from tests.support.small_scenarios import BOOK, answer, scenario

pytestmark = pytest.mark.django_db


@pytest.fixture
def run():
    """Idle misses two writes and needs a judge once, slow is late once, and an agent that is gone errors thrice."""
    suite = suite_of(booking(), knock(), scenario(answer(content="She lives in Porto now."), name="worded"))
    gone = Agent.objects.create(name="gone", model="gone", kind="baseline")
    return played(suite, baseline("idle"), baseline("slow"), gone, settings=Settings())


def listed(client, url):
    return [episode.pk for episode in client.get(url).context["page"]]


def test_failures_are_grouped_by_owner_and_kind_and_the_next_key_goes_through_them_all(viewer_client, run):
    url = f"/runs/{run.pk}/failures/"
    groups = viewer_client.get(url).context["groups"]
    assert [(group.owner, [(row["kind"], row["count"]) for row in group.kinds]) for group in groups] == [
        ("agent", [("missing_write", 2), ("too_late", 1)]),
        ("judge", [("needs_judge", 1)]),
        ("platform", [("errored", 3)]),
    ]
    order = listed(viewer_client, url)
    following = [viewer_client.get(f"/episodes/{pk}/next-failure/").url for pk in order]
    assert following == [*(f"/episodes/{pk}/" for pk in order[1:]), url]


def test_each_filter_narrows_the_lists(viewer_client, run):
    booked_late()
    counts = {
        f"run={run.pk}": 9,
        f"suite_version={run.suite_version_id}&split=all&agent={baseline('idle').pk}": 3,
        "scenario=worded&outcome=ungraded": 1,
        "state=errored&owner=platform&kind=errored": 3,
        f"tool={BOOK}": 2,
        "origin=draft&policy=strict&judge=none&counted=false": 1,
        "policy=gaia2": 0,
        "q=NEVER+called": 2,
        "status=passed": 2,
        "run=x": 0,
        "q=%00": 0,
    }
    assert {query: len(listed(viewer_client, f"/episodes/?{query}")) for query in counts} == counts
    counts = {f"agent={baseline('slow').pk}": 1, "split=all": 7, f"tool={BOOK}": 1, "q=knock": 3, "owner=judge": 1}
    assert {query: len(listed(viewer_client, f"/runs/{run.pk}/failures/?{query}")) for query in counts} == counts


def test_a_reviewed_failure_keeps_its_note_and_leaves_those_still_to_do(researcher_client, run):
    first, second, *_ = listed(researcher_client, f"/runs/{run.pk}/failures/")
    researcher_client.post(f"/episodes/{first}/review/", {"note": "A vague task."})
    researcher_client.post(f"/episodes/{first}/review/", {"reviewed": "on"})
    assert listed(researcher_client, f"/runs/{run.pk}/failures/?reviewed=true&q=vague") == [first]
    following = researcher_client.get(f"/episodes/{first}/next-failure/?among=reviewed%3Dfalse")
    assert following.url == f"/episodes/{second}/?among=reviewed%3Dfalse"


def test_a_note_replaces_only_the_one_that_its_writer_saw(researcher_client, run):
    episode = run.episodes.first()

    def post(**data):
        reply = researcher_client.post(f"/episodes/{episode.pk}/review/", data)
        episode.refresh_from_db()
        return reply.status_code, episode.note, episode.reviewed

    assert post(reviewed="on") == (204, "", True)
    assert post(note="Ana's", seen="") == (200, "Ana's", True)
    assert post(note="Bo's", seen="") == (409, "Ana's", True)
    assert post(note="Both", seen="Ana's") == (200, "Both", True)
    assert post() == (204, "Both", False)


def test_an_override_needs_a_reason_is_counted_and_can_be_withdrawn(researcher_client, run):
    episode, errored = run.episodes.filter(outcome="fail").first(), run.episodes.filter(state="errored").first()

    def post(to=episode, **data):
        return text_of(researcher_client.post(f"/episodes/{to.pk}/override/", data, follow=True))

    assert "An override needs a reason" in post(outcome="pass", reason=" ")
    assert "no verdict to override" in post(errored, outcome="pass", reason="Fine.")
    assert "Overridden to pass by rosa: Fine." in post(outcome="pass", reason="Fine.")
    assert run.episodes.counted().tally()["passed"] == 3
    post(withdraw="")
    assert [verdict.outcome for verdict in episode.verdicts.all()] == ["fail", "pass", "fail"]
    assert not StoredEpisode.objects.filter(overridden=True).exists()
    post(run.episodes.filter(outcome="pass").first(), outcome="fail", reason="It guessed.")
    assert "Agent · overridden" in text_of(researcher_client.get(f"/runs/{run.pk}/failures/"))


def test_any_stretch_of_the_list_is_what_one_sorted_query_gives(run):
    failures = with_causes(failures_of(run.pk))
    whole, paged = list(in_order(failures)), FailureCounts(failures).listed()
    assert len(paged) == len(whole) == 7
    assert all(paged[start : start + 2] == whole[start : start + 2] for start in range(8))
