"""Users' own agents, from installed packages."""

from collections.abc import Callable
from importlib.metadata import entry_points

from benchmark.agents.prompt import Model
from benchmark.simulation import InputError

ENTRY_POINT = "rehearsal.agents"


def plug_in_names() -> list[str]:
    """Nothing is imported, so a broken package cannot break a page that lists it."""
    return sorted(entry_points(group=ENTRY_POINT).names)


def load_plug_in(name: str) -> Callable[[], Model]:
    """The class, to be called with no arguments for each episode. Raises InputError."""
    found = entry_points(group=ENTRY_POINT)
    if name not in found.names:
        raise InputError(f"no installed package offers an agent called {name!r} under {ENTRY_POINT}")
    try:
        make: Callable[[], Model] = found[name].load()
    except (Exception, SystemExit) as error:  # Importing runs somebody else's code.
        raise InputError(f"the agent {name!r} cannot be loaded: {type(error).__name__}: {error}") from error
    return make
