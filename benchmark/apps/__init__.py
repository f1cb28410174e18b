"""The simulated apps. Each module or folder here, and each installed plug-in, is found without being listed."""

import importlib
import pkgutil
from functools import cache
from importlib.metadata import entry_points

from benchmark.simulation import App

ENTRY_POINT = "rehearsal.apps"


@cache
def app_types() -> dict[str, type[App]]:
    """Every app by its kind. A bundled module offers the apps among its members that it or its submodules define."""
    found: dict[str, type[App]] = {}
    for module in pkgutil.iter_modules(__path__, f"{__name__}."):
        for name, member in vars(importlib.import_module(module.name)).items():
            is_app = isinstance(member, type) and issubclass(member, App)
            if is_app and member.__module__.startswith(module.name) and not name.startswith("_"):
                found[member.__name__] = member
    for plug_in in entry_points(group=ENTRY_POINT):
        app_type = plug_in.load()
        found.setdefault(app_type.__name__, app_type)
    return found
