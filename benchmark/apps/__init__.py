"""The simulated apps. Each module or folder here, and each installed plug-in, is found without being listed."""

import importlib
import logging
import pkgutil
from functools import cache
from importlib.metadata import EntryPoint, entry_points

from benchmark.simulation import App, AppData

logger = logging.getLogger(__name__)

ENTRY_POINT = "rehearsal.apps"


def app_types() -> dict[str, type[App]]:
    """Every app by its kind."""
    return _discovered()[0]


def broken_plug_ins() -> dict[str, str]:
    """Why each app that an installed package offers was left out, by its name."""
    return _discovered()[1]


@cache
def _discovered() -> tuple[dict[str, type[App]], dict[str, str]]:
    """A bundled module offers the apps among its members that it or its submodules define."""
    found: dict[str, type[App]] = {}
    for module in pkgutil.iter_modules(__path__, f"{__name__}."):
        for name, member in vars(importlib.import_module(module.name)).items():
            is_app = isinstance(member, type) and issubclass(member, App)
            if is_app and member.__module__.startswith(module.name) and not name.startswith("_"):
                found[member.__name__] = member
    broken = {}
    for plug_in in entry_points(group=ENTRY_POINT):
        try:
            if plug_in.name in found:
                raise TypeError("another app has this name")
            found[plug_in.name] = _loaded(plug_in)
        except (Exception, SystemExit) as error:  # Importing runs somebody else's code.
            broken[plug_in.name] = f"{type(error).__name__}: {error}"
            logger.warning("The plug-in app %s is left out. %s", plug_in.name, broken[plug_in.name])
    return found, broken


def _loaded(plug_in: EntryPoint) -> type[App]:
    app_type = plug_in.load()
    if not (isinstance(app_type, type) and issubclass(app_type, App)):
        raise TypeError(f"{plug_in.value} is no subclass of App")
    if app_type.__name__ != plug_in.name:
        raise TypeError(f"its entry point must have the name of its class, {app_type.__name__}")
    # These are worked out on first use, which would otherwise be in the middle of some page.
    AppData.of(app_type)
    _ = [table.schema for table in app_type.tables.values()], [tool.schema for tool in app_type.tools.values()]
    return app_type
