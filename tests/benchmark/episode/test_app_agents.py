import pytest

from benchmark.episode import Episode, Settings, verdict_of
from tests.support.small_scenarios import CART, UNBOOK, scenario, write

LOADED = scenario(write("w", UNBOOK, event_id="e1"))
HIDDEN = Settings(agent2agent=1)
ASK = ("Calendar__expert_agent", {"task": "Delete the dentist."})


@pytest.mark.parametrize(("share", "hidden"), [(0, 0), (0.4, 2), (0.5, 3), (1, 6)])
def test_a_share_of_the_apps_is_hidden_rounded_down(share, hidden):
    offered = Episode(LOADED, Settings(agent2agent=share)).toolbox.offered
    experts = {tool.name.partition("__")[0] for tool in offered if tool.name.endswith("expert_agent")}
    assert len(experts) == hidden == sum(tool.name.partition("__")[0] in experts for tool in offered)


def test_a_hidden_app_is_reached_only_by_message_and_its_agents_writes_are_graded():
    episode = Episode(LOADED, HIDDEN)
    assert not episode.call(UNBOOK, {"event_id": "e1"}).ok
    message = episode.call(*ASK)
    assert not episode.call(CART, {"item_id": "tea"}).ok
    deletion = episode.call(UNBOOK, {"event_id": "e1"})
    episode.call("final_answer", {"answer": "Deleted."})
    assert (deletion.actor, deletion.parent) == ("app_agent", message.number)
    assert (episode.shown(message), episode.delegation, verdict_of(episode).outcome) == ("Deleted.", None, "pass")


def test_an_app_agent_that_never_answers_is_stopped():
    episode = Episode(LOADED, HIDDEN)
    message = episode.call(*ASK)
    while episode.delegation:
        episode.call("Calendar__get_all_tags", {})
    assert "50 steps" in episode.shown(message)
