"""Bundled scenarios by name."""

from functools import cache
from pathlib import Path

from benchmark.formats.sources import load
from benchmark.scenario import Scenario
from benchmark.simulation import InputError

_EXAMPLES = Path(__file__).with_name("examples")


@cache
def bundled_scenario(name: str) -> Scenario:
    files = {path.stem: path for path in _EXAMPLES.rglob("*.yaml")}
    if name not in files:
        raise InputError(f"there is no file and no bundled scenario called {name!r}")
    return load(files[name])
