import threading

import pytest

from benchmark.apps.messages import patterns
from tests.support.apps import Bench

PEOPLE = [
    {"user_id": "ana", "name": "Ana Silva"},
    {"user_id": "bo", "name": "Bo Chen"},
    {"user_id": "cy", "name": "Cy"},
]


@pytest.fixture
def bench():
    messages = [
        {"sender_id": "ana", "timestamp": "2024-10-01 09:00:00", "content": "Lunch?"},
        {"sender_id": "me", "timestamp": "2024-10-02 09:00:00", "content": "a" * 60 + "!"},
    ]
    conversation = {"conversation_id": "c", "participant_ids": ["me", "ana"], "messages": messages}
    return Bench(Chats={"people": PEOPLE, "conversations": [conversation]}, Messages={})


def title(bench, conversation_id):
    return bench.call("Chats__read_conversation", conversation_id=conversation_id)["metadata"]["conversation_title"]


def test_a_short_world_gets_titles_ids_and_times_filled_in(bench):
    [shown] = bench.call("Chats__list_recent_conversations")
    assert (shown["title"], shown["last_updated"]) == ("Ana Silva", 1727859600)
    assert [message["message_id"] for message in shown["messages"]] == ["c-2", "c-1"]


def test_a_message_reuses_a_conversation_only_under_its_usual_title(bench):
    assert bench.call("Chats__send_message", user_id="ana") == "c"
    bench.call("Chats__change_conversation_title", conversation_id="c", title="Secret")
    assert bench.call("Chats__send_message", user_id="ana") != "c"


def test_chats_reach_known_people_and_messages_any_number(bench):
    bench.refused("Chats__send_message", user_id="+15550100")
    bench.refused("Messages__send_message", user_id="Ana Silva")
    assert bench.call("Messages__send_message", user_id="+15550100")


def test_a_groups_usual_title_follows_its_members(bench):
    bench.refused("Chats__create_group_conversation", user_ids=["ana"])
    group = bench.call("Chats__create_group_conversation", user_ids=["bo", "ana"])
    bench.call("Chats__add_participant_to_conversation", conversation_id=group, user_id="cy")
    assert title(bench, group) == "Ana Silva, Bo Chen, Cy"
    bench.refused("Chats__add_participant_to_conversation", conversation_id=group, user_id="cy")
    bench.refused("Chats__send_message_to_group_conversation", conversation_id="c")
    bench.refused("Chats__create_and_add_message", conversation_id="c", sender_id="bo", content="Hi")


def test_lookup_forgives_a_typing_error(bench):
    assert bench.call("Chats__lookup_user_id", user_name="ana silvia") == {"Ana Silva": "ana"}
    assert bench.call("Chats__get_user_id", user_name="ana silvia") is None


def test_searches_keep_to_their_dates_and_listings_to_their_limits(bench):
    assert bench.call("Chats__search", query="LUNCH") == bench.call("Chats__regex_search", query="^l.nch") == ["c"]
    assert bench.call("Chats__search", query="lunch", min_date="2024-10-01 09:00:01") == []
    bench.refused("Chats__list_recent_conversations", limit=6)


@pytest.mark.parametrize(
    "query", ["(", "^(a{1,2}){1,60}$", "(?x)a{9 999 999}", "((a{1000}){1000}){1000}", "(" * 900 + ")" * 900, "a" * 5000]
)
def test_a_broken_or_runaway_pattern_is_refused(bench, monkeypatch, query):
    monkeypatch.setattr(patterns, "CPU_SECONDS", 0.05)
    assert bench.refused("Chats__regex_search", query=query)["details"] == {"field": "query"}


def test_other_threads_do_not_use_up_a_searchs_time(monkeypatch):
    monkeypatch.setattr(patterns, "CPU_SECONDS", 0.2)
    texts, is_done = {str(number): ["Lunch on 2024-10-15? " * 20] for number in range(3000)}, threading.Event()

    def work():
        while not is_done.is_set():
            pass

    threading.Thread(target=work).start()
    try:
        assert len(patterns.matching(r"\d{4}-\d{2}-\d{2}|(\d{3}[ -]){2}\d{4}", texts)) == 3000
    finally:
        is_done.set()
