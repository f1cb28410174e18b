"""Joins the readers of files to the bundled library."""

import os
from collections.abc import Callable, Mapping
from datetime import datetime
from functools import partial
from pathlib import Path

from benchmark import library
from benchmark.formats import sources
from benchmark.library.dealing import family_called
from benchmark.scenario import Scenario
from benchmark.simulation import Json


def load(
    source: str | os.PathLike[str] | Mapping[str, Json],
    *,
    files: str | os.PathLike[str] | None = None,
    start: datetime | None = None,
) -> Scenario:
    """A scenario from a file in any known format, from a bundled one's name, or from a document. Raises InputError.

    files: the folder with the contents of a Gaia2 scenario's files.
    start: the start time, for a format that has none.
    """
    if isinstance(source, Mapping):
        return Scenario.from_json(dict(source), library.bundled_world)
    folder = None if files is None else Path(files)
    return sources.load(
        source, files=folder, start=start, worlds=library.bundled_world, bundled=library.bundled_scenario
    )


def family(name: str) -> Callable[[int], Scenario]:
    """The function that deals a bundled family's scenario for a seed."""
    return partial(library.deal, family_called(name).name)
