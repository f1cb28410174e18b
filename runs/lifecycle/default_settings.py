"""The settings that apply where a person has chosen none."""

from collections.abc import Mapping

from benchmark.episode import Settings
from benchmark.episode.settings import SHIFT_DEFAULTS
from benchmark.library.ladder import level_of_split
from benchmark.simulation import Json
from scenarios.models import SuiteVersion


def has_levels(suite: SuiteVersion) -> bool:
    """Whether it is a ladder: each of its splits is a level."""
    names = suite.splits.values_list("name", flat=True)
    return bool(names) and all(map(level_of_split, names))


def settings_for(suite: SuiteVersion, chosen: Mapping[str, Json]) -> Settings:
    """What was chosen, and for the rest the suite's defaults. Raises InputError."""
    return Settings.from_json({**(SHIFT_DEFAULTS if has_levels(suite) else {}), **chosen})
