from datetime import UTC, datetime

import pytest

from benchmark.grading.comparison import Comparer
from benchmark.library.chance import Chance
from benchmark.library.drafting import facts, saying
from benchmark.scenario import Check

AFTERNOON = datetime(2026, 3, 22, 15, tzinfo=UTC)


def passes(wording, text):
    return not Comparer().field("content", Check.from_json(wording.check), text)


@pytest.mark.parametrize(
    ("text", "is_right"),
    [
        ("Sunday 22 March at 15:00", True),
        ("March 22nd, 3pm", True),
        ("the 22nd at 3:00 PM", True),
        ("2026-03-22T15:00:00Z", True),
        ("22/03/2026, 3 p.m.", True),
        ("22 March at 3am", False),
        ("22 March at 15:30", False),
        ("2 March at 15:00", False),
    ],
)
def test_a_date_and_time_pass_in_any_usual_spelling(text, is_right):
    assert passes(saying("", facts.day(AFTERNOON), AFTERNOON), text) is is_right


def test_a_finding_names_only_the_first_few_of_many_wordings():
    (difference,) = Comparer().field("content", Check(contains_all=[list("abcdefghij")]), "None.")
    assert difference.wanted == "it to contain “a” or “b” or “c” or “d” or “e” or “f” or another of 10 wordings"


def test_forbidding_words_needs_no_judge():
    wording = saying("See you there.", rivals=["Ghent"])
    assert passes(wording, "Anything at all.")
    assert not passes(wording, "It is in Ghent.")


def test_choices_nest_and_other_brackets_stay():
    assert {Chance(seed).vary("[a|[b|c]][|!] [1]") for seed in range(60)} == {
        f"{letter}{mark} [1]" for letter in "abc" for mark in ("", "!")
    }
