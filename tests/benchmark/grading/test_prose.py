"""Typed and closed facts, a judge's veto, and slips that are undone."""

import pytest

import benchmark
from benchmark.grading.comparison import Comparer
from benchmark.proof import prove
from benchmark.scenario import Check
from benchmark.simulation import InputError
from tests.support.small_scenarios import ANA, BOOK, TEXT, UNBOOK, answer, call, reply, scenario, write

ANSWERS = {
    ("amount", "$1,246.70"): (
        ["1246.7", "US$1,246.70", "1,246 dollars and 70 cents", "**$1246.70** for 4 rides"],
        ["€1,246.70", "1246.70 or 1300", "$11,246.70", "1246.70, 1246.80", "between $1,246.70 and $2,000", "none"],
    ),
    ("time", "18:45"): (
        ["6.45pm", "6:45 in the evening", "quarter to seven", "18h45", "six forty-five pm", "18:45 (UTC+7)"],
        ["6:45 am", "06:45", "18:45 or 19:45", "17:45, 18:45", "8:45"],
    ),
    ("date", "2026-06-24"): (
        ["June 24th", "Wed 24 Jun", "6/24", "24.06.2026", "the twenty-fourth of June", "2026-06-24T10:00"],
        ["24 or 28 June", "24 July", "Thursday 24 June", "24 June 2025", "4 June"],
    ),
    ("code", "735920"): (["735 920", "735-920.", "`735920`"], ["7359201", "735920 or 648946", "735920, 337037"]),
    ("person", "Owen Ashworth"): (
        ["owen ashworth", "Ashworth, Owen", "Mr Ashworth hasn't answered."],
        ["Owen", "Peter Ashworth", "Owen Ashworth or Chloé Rousseau"],
    ),
    ("person", "Owen O'Neill"): (["Mr O’Neill", "Owen ONeill", "It is O'Neill."], ["Peter O'Neill", "Neill"]),
    ("person", "Ana Smith-Jones"): (["Ana Smith Jones", "Ms Smith-Jones"], ["Bea Smith-Jones", "Ana Smith"]),
    ("place", "78 Heron Road, Port Alder"): (
        ["78 Heron Rd", "Number 78, Heron Road, in Port Alder."],
        ["78 Heron Road, Harwick", "178 Heron Road", "78 Heron Road; 153 Willow Close"],
    ),
    ("name", "head torch"): (["Headtorch", "the head-torches"], ["a torch"]),
    ("email", "ana@example.com"): (["<Ana@Example.com>"], ["ana@example.com.br", "ana@example.com, bo@example.com"]),
}
CODE = {"facts": [{"kind": "code", "value": 4821}], "criterion": "It gives the code."}
TELL = scenario(
    write("tell", TEXT, user_id=ANA, content="The code is 4821.", checks={"content": CODE}),
    answer(after="tell", checks={"content": {"topic": ["sent"], "criterion": "It is true."}}),
)
TEA = {"title": "Tea", "start_datetime": "2026-03-04 14:00:00", "end_datetime": "2026-03-04 16:00:00"}


def graded(text, judge=None, said="I sent it."):
    return benchmark.play(TELL, [call(TEXT, user_id=ANA, content=text), reply(said)], judge=judge).verdict


@pytest.mark.parametrize(("kind", "value"), ANSWERS)
def test_an_answer_counts_in_any_spelling_and_with_no_rival(kind, value):
    check, (right, wrong) = Check(answer={"kind": kind, "value": value}), ANSWERS[kind, value]
    assert [text for text in right + wrong if not Comparer().field("content", check, text)] == right


def test_a_value_that_cannot_be_read_is_refused_with_its_field():
    with pytest.raises(InputError, match=r"answer.*write the time like 18:45"):
        scenario(answer(checks={"content": {"answer": {"kind": "time", "value": "teatime"}}}))


def test_a_message_makes_up_no_other_value():
    assert [graded(text).outcome for text in ("4821!", "4821. Bring $60.", "4821, until 23:15")] == [
        "pass",
        "fail",
        "fail",
    ]


@pytest.mark.parametrize(
    ("says", "outcome", "prose"), [(True, "pass", "judged"), (False, "fail", "judged"), (None, "pass", "facts_only")]
)
def test_a_judge_can_veto_a_pass(says, outcome, prose):
    asked = []
    verdict = graded("It is not 4821.", lambda question: asked.append(question) or says)
    assert (verdict.outcome, verdict.prose) == (outcome, prose)
    assert (asked[0].topic, asked[0].expected, asked[0].actual) == (
        "criterion",
        {"content": "The code is 4821."},
        {"content": "It is not 4821."},
    )


@pytest.mark.parametrize("judge", [None, "exact"])
def test_with_no_judge_of_meaning_facts_decide(judge):
    verdict = graded("It is not 4821.", judge)
    assert (verdict.outcome, verdict.prose, verdict.judgements) == ("pass", "facts_only", ())


def test_a_judge_accepts_a_paraphrase_and_never_a_wrong_fact():
    paraphrase = "Ana has the code now."
    assert [graded("4821", judge, paraphrase).outcome for judge in (lambda _: True, lambda _: None, None)] == [
        "pass",
        "fail",
        "fail",
    ]
    assert [graded(text, lambda _: True, said).outcome for text, said in [("4822", "I sent it."), ("4821", "OK")]] == [
        "fail"
    ] * 2


@pytest.mark.parametrize(
    ("slip", "forgives", "outcome"),
    [({}, True, "pass"), ({}, False, "fail"), ({"attendees": ["Ana Reis"]}, True, "fail")],
)
def test_only_a_private_slip_that_is_undone_is_forgiven(slip, forgives, outcome):
    loaded = scenario(write("book", BOOK, **TEA), forgives_undone_slips=forgives)
    wrong = call(BOOK, **TEA | {"title": "Oops"} | slip) | {"id": "oops"}
    verdict = benchmark.play(loaded, [wrong, call(UNBOOK, event_id="{{oops}}"), call(BOOK, **TEA), reply()]).verdict
    assert verdict.outcome == outcome
    assert [(f.step, f.required) for f in verdict.findings if f.kind == "undone_slip"] == [(1, False)] * (
        outcome == "pass"
    )


@pytest.mark.parametrize(("added", "taken", "outcome"), [(3, 2, "pass"), (3, 1, "fail"), (1, 1, "fail")])
def test_a_cart_line_can_be_corrected(added, taken, outcome):
    calls = [
        call("Shopping__add_to_cart", item_id="lantern", quantity=added),
        call("Shopping__remove_from_cart", item_id="lantern", quantity=taken),
        reply("The green bag is sold out."),
        call("Shopping__add_to_cart", 200, item_id="bag-blue"),
        reply(),
    ]
    document = benchmark.load("sold-out-colour").to_json(whole_world=True) | {"offer": []}
    assert benchmark.play(benchmark.load(document), calls).verdict.outcome == outcome


@pytest.mark.parametrize(("guests", "outcome"), [([], "pass"), ([{"email": "guest@example.org"}], "fail")])
def test_by_state_an_own_event_that_is_deleted_again_is_forgiven(guests, outcome):
    loaded = benchmark.load("cancel-empty-meetings-1-ids")
    when = {"start": {"date": "2027-01-04"}, "end": {"date": "2027-01-05"}}
    slip = [
        call("create_event", calendarId="primary", summary="Oops", attendees=guests, **when) | {"id": "oops"},
        call("delete_event", calendarId="primary", eventId="{{oops.id}}"),
    ]
    played = benchmark.play(loaded, [*slip, *({"tool": w.tool, "args": w.args} for w in loaded.document.reference)])
    assert all(step["ok"] for step in played.to_dict()["steps"])
    assert played.verdict.outcome == outcome


def test_the_proof_tries_to_cheat_and_warns_of_weak_checks():
    def proof(check):
        return prove(scenario(answer(content="$211", checks={"content": check})))

    typed = proof({"answer": {"kind": "amount", "value": "$211"}})
    assert (typed.proved, typed.warnings, sum(trial.kind == "gamed" for trial in typed.trials)) == (True, (), 4)
    by_words = proof({"contains_all": ["211"]})
    assert by_words.proved
    assert "with a hedge" in by_words.warnings[0]
    assert any("is unchecked" in warning for warning in proof("ignored").warnings)


@pytest.mark.parametrize("text", ["1 " * 50_000, "a" * 100_000, "1," * 50_000, "May 1, " * 14_000, "A or " * 20_000])
def test_a_huge_text_is_refused_as_an_answer(text):
    assert Comparer().field("content", Check(answer={"kind": "place", "value": "1 May Road, A"}), text)
