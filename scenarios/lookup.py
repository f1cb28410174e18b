"""Suites, scenarios and worlds by the names that people type. Each raises InputError for a name that is unknown.

A bundled one is loaded first if it has to be, so commands work on an empty data folder.
"""

from benchmark.library import SUITE_NAMES, world_names
from benchmark.simulation import InputError, World
from scenarios.bundled import load_bundled_scenario, load_bundled_suite, load_bundled_world
from scenarios.loader import load_world
from scenarios.models import NamedWorld, ScenarioVersion, StoredWorld, Suite, SuiteVersion
from scenarios.models.fields import storable
from scenarios.models.worlds import SHORT_DIGEST


def find_suite(name: str) -> SuiteVersion:
    """The suite's current version."""
    load_bundled_suite(name)
    suite = Suite.objects.select_related("current").filter(name=storable(name)).first()
    if suite is None or suite.current is None:
        known = ", ".join(dict.fromkeys([*SUITE_NAMES, *Suite.objects.values_list("name", flat=True)[:20]]))
        raise InputError(f"there is no suite called {name!r} (there are: {known})")
    return suite.current


def find_scenario(name: str) -> ScenarioVersion:
    """The scenario's current version."""
    version = ScenarioVersion.objects.select_related("scenario").filter(current_of__name=storable(name)).first()
    try:
        return version or load_bundled_scenario(name)
    except InputError:
        raise InputError(f"there is no scenario called {name!r}") from None


def find_world(name: str) -> World:
    """The `Worlds` of this installation. `name@digest` is the content that a world had before it was edited."""
    digest = storable(name).partition("@")[2]
    if len(digest) >= SHORT_DIGEST:
        found = StoredWorld.objects.filter(digest__startswith=digest).values_list("digest", flat=True).first()
    else:
        found = NamedWorld.objects.filter(name=storable(name)).values_list("content_id", flat=True).first()
    if found is None and name in world_names():
        load_bundled_world(name)
        return find_world(name)
    if found is None:
        raise InputError(f"there is no world called {name!r} here")
    return load_world(found)
