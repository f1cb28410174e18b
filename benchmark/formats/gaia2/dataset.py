"""A suite's scenarios as a local copy of a Gaia2 dataset."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

import orjson

from benchmark.formats.archives import Member, file_name
from benchmark.formats.gaia2.notes import NOTES, Notes
from benchmark.formats.gaia2.writing import write_scenario
from benchmark.scenario import Scenario
from benchmark.simulation import InputError

DATASET_SPLIT = "validation"

_PLAY_MINI = ("noise", "agent2agent")


def dataset(listed: Iterable[tuple[str, Scenario]]) -> Iterator[Member]:
    """`listed` has each scenario after its split's name. One that cannot be written is named in the notes."""
    notes, paths = Notes(), set()
    for split, scenario in listed:
        config = "mini" if split in _PLAY_MINI else file_name(split)
        if (path := f"{config}/{DATASET_SPLIT}/{file_name(scenario.name)}.json") not in paths:
            paths.add(path)
            notes.add_scenario(scenario)
            with suppress(InputError):
                yield path, orjson.dumps(write_scenario(scenario).document)
    yield NOTES, notes.text()
