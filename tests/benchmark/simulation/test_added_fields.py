import json
import shutil
import subprocess
import sys
from dataclasses import dataclass, field, replace
from pathlib import Path

import pytest

import benchmark
from benchmark.episode import Episode, Mismatch, Settings, fold
from benchmark.library import bundled_suite
from benchmark.plug_in import App, Table, added_fields, tool
from benchmark.simulation import AppData, World, plain
from benchmark.simulation.simulator import Simulator

NAME = "two-of-that-name-1"
AFTER_THE_CHANGE = """
import json, sys
import benchmark
from benchmark.apps.contacts import Contact
from benchmark.episode import Episode, Settings, fold
from benchmark.library import bundled_suite
from benchmark.simulation.step import Step

scenarios = bundled_suite("starter").scenarios
steps = [Step.from_dict(step) for step in json.load(sys.stdin)]
episode = fold(Episode(benchmark.load(sys.argv[1]), Settings()), steps)
key = episode.steps[-1].result
episode.call("Contacts__edit_contact", {"contact_id": key, "updates": {"nickname": "Jo"}})
card = episode.call("Contacts__get_contact", {"contact_id": key}).result
print(json.dumps([[scenario.digest for scenario in scenarios], card["nickname"]]))
"""


def saved_episode():
    episode = Episode(benchmark.load(NAME), Settings())
    assert episode.call("Contacts__get_contacts", {}).ok
    assert episode.call("Contacts__add_new_contact", {"first_name": "Joan", "last_name": "Berg"}).ok
    return episode


@pytest.mark.slow
def test_a_new_field_of_contact_changes_no_digest_and_a_saved_episode_goes_on(tmp_path):
    shutil.copytree(Path(benchmark.__file__).parent, tmp_path / "benchmark")
    source = tmp_path / "benchmark/apps/contacts.py"
    field_line = '    last_name: str = ""\n'
    source.write_text(source.read_text().replace(field_line, f"{field_line}    nickname: str | None = None\n", 1))
    steps = json.dumps([step.to_dict() for step in saved_episode().steps])
    done = subprocess.run(
        [sys.executable, "-c", AFTER_THE_CHANGE, NAME], input=steps, cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == [[scenario.digest for scenario in bundled_suite("starter").scenarios], "Jo"]


def garden(plant_type, **fern):
    class Garden(App):
        plants = Table(plant_type, key="name", noun="plant", label=lambda plant: plant.name)

        @tool("write")
        def water(self, name: str) -> object:
            """Water a plant."""
            return self.plants.put(replace(self.plants.need(name), watered=True))

    return World({"Garden": AppData.of(Garden, plants=[{"name": "fern", **fern}])})


@dataclass(frozen=True)
class Plant:
    name: str
    watered: bool = False


@added_fields("room", "tags")
@dataclass(frozen=True)
class LaterPlant:
    name: str
    room: str = "hall"
    watered: bool = False
    tags: list[str] = field(default_factory=list)


def test_a_plug_ins_added_fields_show_only_where_they_are_used():
    old, new, used = garden(Plant), garden(LaterPlant), garden(LaterPlant, room="study")
    outcomes = [Simulator(world, 0).call("Garden__water", {"name": "fern"}, 0) for world in (old, new, used)]
    assert new.digest == old.digest != used.digest
    assert (outcomes[1].result, outcomes[1].changes) == (outcomes[0].result, outcomes[0].changes)
    assert outcomes[2].result == {"name": "fern", "room": "study", "watered": True}
    fern = new.tables["Garden", "plants"]["fern"]
    assert (fern.room, fern.tags, plain(replace(fern, tags=["a"]))["tags"]) == ("hall", [], ["a"])


@pytest.mark.parametrize("name", ["name", "nothing"])
def test_an_added_field_needs_a_default(name):
    with pytest.raises(TypeError, match=f"Plant.{name} must be a field with a default"):
        added_fields(name)(Plant)


def test_a_result_may_gain_an_empty_field_but_no_other():
    episode = saved_episode()
    read = episode.call("Contacts__get_contact", {"contact_id": episode.steps[-1].result})

    def fold_without(name):
        older = replace(read, result={key: value for key, value in read.result.items() if key != name})
        return fold(Episode(episode.scenario, Settings()), [*episode.steps[:-1], older])

    assert fold_without("job").steps == episode.steps
    with pytest.raises(Mismatch):
        fold_without("first_name")
