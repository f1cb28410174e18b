import pytest

import benchmark
from benchmark.episode import Settings
from runs.agents.built_in import baseline
from tests.support.playing import played, suite_of

pytestmark = pytest.mark.django_db


def test_failures_are_grouped_by_evidence_and_the_replay_links_to_the_record(viewer_client):
    suite = suite_of(*map(benchmark.load, ("move-the-dentist", "text-a-friend")))
    run = played(suite, baseline("idle"), settings=Settings())
    url = f"/runs/{run.pk}/failures/"
    assert viewer_client.get(url).context["by_evidence"] == [("unseen", "Had not seen it", 1)]
    assert not viewer_client.get(url, {"evidence": "seen"}).context["page"]
    (episode,) = viewer_client.get(url, {"evidence": "unseen"}).context["page"]
    assert "the agent never saw the calendar event “Dentist”" in episode.finding_message
    replay = viewer_client.get(episode.get_absolute_url()).content.decode()
    assert 'data-look="app=Emails&amp;part=inbox&amp;key=mail-2"' in replay
