import json
from dataclasses import replace

import pytest
from django.core.management import CommandError, call_command

from benchmark.simulation import InputError
from benchmark.simulation.step import Step
from benchmark.simulation.store import Change
from runs.models import StoredEpisode
from runs.results.compare.alignment import align
from runs.results.compare.comparison import compare
from tests.support.results import made_up, small_suite


@pytest.fixture
def suite(db):
    return small_suite(10)


def test_five_wins_and_no_losses_cannot_be_told_apart(suite, viewer_client):
    made_up(suite, {"a": "FFFFFPPPFF", "b": "PPPPPPPPFF"})
    found = compare("a", "b")
    gap = found["difference"]
    assert (gap["wins"], gap["ties"], gap["losses"], gap["p"]) == (5, 5, 0, 0.0625)
    assert found["conclusion"].startswith("Cannot tell these apart on 10 scenarios (p = 0.06). It would take about 1")
    outcomes = {
        tuple(StoredEpisode.objects.get(pk=d[side]["episode"]).outcome for side in "ab") for d in found["disagreements"]
    }
    assert (len(found["disagreements"]), outcomes) == (5, {("fail", "pass")})
    text = viewer_client.get("/compare/?a=a&b=b").text
    assert text.index('id="settings"') < text.index(found["conclusion"]) < text.index("Side by side")


def test_two_runs_show_what_differs_and_pair_the_agents_that_they_share(suite, viewer_client):
    old = made_up(suite, {"a": "P" * 10, "b": "P" * 10, "gone": "F" * 10})
    new = made_up(suite, {"a": "P" * 10, "b": "F" * 10}, errors="bare")
    found = compare(str(old.pk), f"run:{new.pk}")
    assert found["settings"] == [{"name": "errors", "a": "structured", "b": "bare", "changes_the_task": True}]
    assert [(part["name"], part["difference"]["value"]) for part in found["agents"]] == [("a", 0), ("b", -1)]
    assert compare(f"run:{old.pk}:gone", f"run:{new.pk}:a")["difference"]["value"] == 1
    assert viewer_client.get(f"/compare/?a=run:{old.pk}&b=run:{new.pk}").status_code == 200


def test_agents_are_compared_under_settings_that_they_share(suite):
    made_up(suite, {"a": "P" * 10, "b": "P" * 10})
    made_up(suite, {"b": "F" * 10}, max_steps=1)
    assert compare("a", "b")["difference"]["ties"] == 10


@pytest.mark.parametrize(
    ("a", "b", "message"),
    [
        ("a", "a", "the same episodes"),
        ("a", "nobody", "no agent called 'nobody'"),
        ("run:999", "a", "no run 999"),
        ("run:{0}", "a", "has several agents"),
        ("run:{0},{1}:a", "b", "differ in their settings"),
    ],
)
def test_sides_that_make_no_sense_are_refused(suite, viewer_client, a, b, message):
    runs = [made_up(suite, {"a": "P" * 10, "b": "P" * 10}, max_steps=steps).pk for steps in (5, 6)]
    with pytest.raises(InputError, match=message):
        compare(a.format(*runs), b)
    assert viewer_client.get("/compare/", {"a": a.format(*runs), "b": b}).status_code == 404


def test_the_command_fails_on_a_drop_and_when_errors_could_hide_one(suite, capsys, viewer_client):
    made_up(suite, {"old": "P" * 10, "near": "P" * 8 + "FF", "worse": "PP" + "F" * 8, "broken": "PP" + "E" * 8})
    call_command("compare", "old", "worse", "--json")
    assert json.loads(capsys.readouterr().out) == viewer_client.get("/api/v1/compare/?a=old&b=worse").json()
    for first, second in (("old", "near"), ("worse", "old")):
        call_command("compare", first, second, "--fail-on-drop")
    assert "old is better than worse, by 80.0 points (p = 0.008)." in capsys.readouterr().out
    for second, code in (("worse", 3), ("broken", 4)):
        with pytest.raises(CommandError) as failure:
            call_command("compare", "old", second, "--fail-on-drop")
        assert failure.value.returncode == code


def trajectory(*calls):
    """A call with arguments is a write. `makes` is the id of a record that it adds."""
    steps = []
    for number, (tool, args) in enumerate(calls):
        step = Step(number, number, "agent", tool, {k: v for k, v in args.items() if k != "makes"}, writes=bool(args))
        made = (Change("App", "things", args["makes"], None, {}),) if "makes" in args else ()
        steps.append(replace(step, changes=made))
    return steps


def test_replays_part_at_the_first_write_that_differs_in_more_than_new_ids():
    left = trajectory(("read", {}), ("read", {}), ("add", {"makes": "x1"}), ("edit", {"id": "x1"}), ("send", {"to": 1}))
    right = trajectory(("add", {"makes": "y7"}), ("edit", {"id": "y7"}), ("read", {}), ("send", {"to": 2}))
    rows = align(left, right, ((), ()))
    assert [(row.left.number, row.right.number, row.fields) for row in rows if row.parts] == [(4, 3, ("to",))]
    assert ([row.left for row in rows if row.left], [row.right for row in rows if row.right]) == (left, right)


def test_a_missing_or_late_write_is_where_they_part():
    steps = trajectory(("add", {"n": 1}), ("send", {"to": 1}))
    [parting] = (row for row in align(steps, trajectory(("send", {"to": 1})), ((), ())) if row.parts)
    assert (parting.left.tool, parting.right) == ("add", None)
    assert [row.parts for row in align(steps, steps, ((), {1}))] == [False, True]
    assert not any(row.parts for row in align(steps, steps, ((), ())))
