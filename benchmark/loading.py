"""Joins the readers of files to the bundled library."""

import os
from datetime import datetime
from pathlib import Path

from benchmark import library
from benchmark.formats import sources
from benchmark.scenario import Scenario


def load(source: str | os.PathLike[str], *, files: Path | None = None, start: datetime | None = None) -> Scenario:
    """A scenario from a file in any known format, or a bundled one by name. Raises InputError.

    files: the folder with the contents of a Gaia2 scenario's files.
    start: the start time, for a format that has none.
    """
    return sources.load(
        source, files=files, start=start, worlds=library.bundled_world, bundled=library.bundled_scenario
    )
