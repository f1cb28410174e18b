from benchmark.grading.strict_arguments import ArgumentComparer
from tests.support.small_scenarios import ANA, BO, TEXT, answer, call, outcome, reply, scenario, write

MANY = 60


def test_a_long_turn_that_passes_compares_each_write_about_once(monkeypatch):
    texts = [write(f"w{n}", TEXT, user_id=ANA, content=f"Note {n}") for n in range(MANY)]
    compared, compare = [], ArgumentComparer.differences
    monkeypatch.setattr(ArgumentComparer, "differences", lambda *given: compared.append(1) or compare(*given))
    calls = [call(TEXT, user_id=ANA, content=f"Note {n}") for n in reversed(range(MANY))]
    assert outcome(scenario(*texts, answer()), *calls, reply()) == "pass"
    assert MANY <= len(compared) <= 3 * MANY


def test_a_shortlist_that_misleads_changes_no_verdict():
    loose = {"content": {"compare": "ignored"}}
    texts = [write(f"w{n}", TEXT, user_id=ANA, content=f"Note {n}", checks=loose) for n in range(MANY)]
    task = scenario(*texts, write("bo", TEXT, user_id=BO, content="For Bo", checks=loose), answer())
    to_ana = [call(TEXT, user_id=ANA, content=f"Note {n}") for n in range(1, MANY)]
    swapped = [call(TEXT, user_id=BO, content="Note 0"), call(TEXT, user_id=ANA, content="For Bo")]
    assert outcome(task, *to_ana, *swapped, reply()) == "pass"
    assert outcome(task, *to_ana, swapped[0], swapped[0], reply()) == "fail"
