from dataclasses import replace
from random import Random

import pytest

from benchmark.apps.user_interface import REPLY
from benchmark.episode import Episode, Mismatch, Settings, fold
from benchmark.simulation import ToolError
from benchmark.simulation.step import Exchange, Step, Usage
from tests.support.small_scenarios import ANA, BOOK, INCOMING, TEXT, WAIT, answer, event, scenario, write

LOADED = scenario(
    write("hi", TEXT, user_id=ANA, content="Hi", optional=True),
    answer("first"),
    answer("second", "more"),
    events=[
        event("back", INCOMING, "hi", 3, conversation_id="ana", sender_id=ANA, content="Hello"),
        {"id": "more", "after": "first", "delay": 7, "say": "And?"},
    ],
    duration=90,
)
MOVES = [
    (TEXT, {"user_id": ANA, "content": "Hi"}),
    (WAIT, {"timeout": 9}),
    (REPLY, {"content": "Done."}),
    (BOOK, {}),
    (BOOK, "not an object"),
    ("no such tool", {"a": 1}),
    ("Calendar__expert_agent", {"task": "Book."}),
    ("final_answer", {"answer": "Booked."}),
]


def random_episode(seed):
    random = Random(seed)
    settings = Settings(noise=random.choice([None, {}]), agent2agent=random.choice([0, 0, 1]), max_steps=12)
    episode = Episode(LOADED, settings, seed)
    while not episode.is_over:
        episode.news()
        fault = ToolError("format_error", "Cut off.") if random.random() < 0.1 else None
        tool, args = (BOOK, {}) if fault else random.choice(MOVES)
        exchange = Exchange(text="Hm.", usage=Usage(5, 2))
        step = episode.call(
            tool, args, thinking=random.choice([0, 1, random.random() * 25]), exchange=exchange, fault=fault
        )
        if step.tool == REPLY and step.ok:
            episode.sleep()
        elif random.random() < 0.05:
            episode.stop("out_of_context", "Too long.")
        elif random.random() < 0.05 and not episode.is_over:
            episode.tell("A hint.")
    return episode


def test_folding_any_prefix_and_then_the_rest_gives_the_same_episode():
    endings = set()
    for seed in range(150):
        original = random_episode(seed)
        stored = [Step.from_dict(step.to_dict()) for step in original.steps]
        again = fold(Episode(LOADED, original.settings, seed), stored[: Random(seed).randrange(len(stored))])
        folded, wanted = ([replace(s, thinking=0) for s in steps] for steps in (fold(again, stored).steps, stored))
        assert folded == wanted, f"seed {seed}"
        endings.add(original.ending)
    assert endings == {"finished", "turn_failed", "out_of_time", "out_of_steps", "out_of_context"}


def test_a_result_that_has_changed_stops_the_fold():
    episode = Episode(LOADED)
    booked = episode.call(BOOK, {})
    with pytest.raises(Mismatch, match="Step 1"):
        fold(Episode(LOADED), [episode.steps[0], replace(booked, result="another id")])
