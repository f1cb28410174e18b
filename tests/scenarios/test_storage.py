import threading

import pytest

from benchmark.scenario import Scenario
from benchmark.simulation import InputError
from scenarios import loader
from scenarios.loader import load_scenario
from scenarios.lookup import find_scenario, find_suite, find_world
from scenarios.models import NamedWorld, ScenarioVersion, SplitContents, StoredApp, StoredWorld, Suite
from scenarios.worlds.edits import put_records
from tests.support.library import PEOPLE, WORLD, document, stored

pytestmark = pytest.mark.django_db


def test_a_version_loads_as_it_was_stored():
    given = Scenario.from_json(document(title="A\0B", tags=["x\0", "two words"], task="Nul \0 here"))
    version = ScenarioVersion.objects.get(pk=ScenarioVersion.objects.store(given)[0].pk)
    assert load_scenario(version).digest == given.digest
    assert load_scenario(version).document.task == "Nul \0 here"
    assert (version.title, version.apps, version.reference_length) == ("A\ufffdB", ["Contacts"], 2)
    assert [ScenarioVersion.objects.filter(tags__has=tag).count() for tag in ("two words", "two", "%")] == [1, 0, 0]


def test_only_other_content_makes_a_version():
    first, again, second = stored(), stored(), stored(title="New")
    assert (again.pk, second.number, find_scenario("forget-ana")) == (first.pk, 2, second)
    assert stored() == first == find_scenario("forget-ana")


def test_worlds_and_pools_share_the_apps_that_they_have_in_common():
    other = {"apps": {**WORLD["apps"], "City": {}}, "pools": {"Contacts": {"contacts": PEOPLE}}}
    one, two, three = stored("one"), stored("two"), stored("three", world=other)
    assert (StoredWorld.objects.count(), StoredApp.objects.count(), NamedWorld.objects.count()) == (2, 3, 2)
    assert load_scenario(one).base is load_scenario(two).base
    assert load_scenario(one).base.apps["Contacts"] is load_scenario(three).base.pools["Contacts"]


def test_threads_share_a_loaded_scenario_with_no_query(django_assert_num_queries):
    version = ScenarioVersion.objects.get(pk=stored().pk)
    first, seen = load_scenario(version), []
    threads = [threading.Thread(target=lambda: seen.append(load_scenario(version))) for _ in range(8)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    with django_assert_num_queries(0):
        assert [*seen, load_scenario(version)] == [first] * 9


def test_the_cache_drops_the_oldest_scenario(monkeypatch):
    monkeypatch.setattr(loader, "SCENARIOS_KEPT_PER_WORLD", 2)
    versions = [stored(f"s{number}", world={"apps": {"City": {}}}, reference=[]) for number in range(3)]
    first, _, last = map(load_scenario, versions)
    assert load_scenario(versions[2]) is last
    assert load_scenario(versions[0]) is not first


def test_editing_a_world_leaves_published_versions_alone():
    content = stored("seed").world
    named = NamedWorld.objects.create(name="office", origin="generated", content=content)
    version = stored(world="office")
    assert version.pinned_document()["world"] == "office"
    put_records(named, "Contacts", {"contacts": [{**PEOPLE[1], "job": "Pilot"}]})
    assert find_world("office").tables["Contacts", "contacts"]["ana"].job == "Pilot"
    assert load_scenario(version).world.tables["Contacts", "contacts"]["ana"].job == "Baker"
    assert Scenario.from_json(version.pinned_document(), find_world).digest == version.digest


def test_one_version_can_be_in_three_splits_and_old_suite_versions_stay():
    pk, suite = stored().pk, Suite.objects.create(name="s")
    splits = [SplitContents("b", [pk]), SplitContents("a", [pk], {"noise": {}}), SplitContents("c", [pk, pk])]
    first = suite.publish(splits)
    assert suite.publish(splits) == first
    assert suite.publish(splits[:1]).number == 2
    assert [(e.split.name, e.split.settings) for e in first.entries] == [("b", {}), ("a", {"noise": {}}), ("c", {})]


@pytest.mark.parametrize("find", [find_suite, find_scenario, find_world])
@pytest.mark.parametrize("name", ["nowhere", "a\0b", "x@0123456789abcdef"])
def test_an_unknown_name_is_refused(find, name):
    with pytest.raises(InputError, match="there is no"):
        find(name)
