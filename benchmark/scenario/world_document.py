"""A world as it is written in a file."""

from collections.abc import Mapping
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field

from benchmark.apps import app_types, broken_plug_ins
from benchmark.scenario.part import Part
from benchmark.simulation import AppData, InputError, Json, World

Records = dict[str, Json]
"""By table: a list of records, or one record for a setting."""

KIND = "kind"
MAX_APPS = 100


def _readable(version: object) -> object:
    if version == "1":
        return 1
    if isinstance(version, int) and version > 1:
        raise ValueError(f"format {version} is from a later release; upgrade Rehearsal to open it")
    return version


Format = Annotated[Literal[1], BeforeValidator(_readable)]


class WorldDocument(Part):
    format: Format = 1
    apps: dict[str, Records] = Field({}, max_length=MAX_APPS)
    """By name. Beside its tables, an app has a `kind` if that differs from its name."""
    pools: dict[str, Records] = Field({}, max_length=MAX_APPS)
    """Records that noise may bring in as background events."""
    tool_names: dict[str, str] = {}
    """The names under which noise offers tools."""
    tool_descriptions: dict[str, str] = {}

    @classmethod
    def of(cls, world: World) -> Self:
        return cls(
            apps={name: write_app(name, data) for name, data in world.apps.items()},
            pools={name: write_app(name, data) for name, data in world.pools.items()},
            tool_names=dict(world.tool_names),
            tool_descriptions=dict(world.tool_descriptions),
        )

    def build(self) -> World:
        apps, pools = _read_apps(self.apps, "apps"), _read_apps(self.pools, "pools")
        return World(apps, pools, self.tool_names, self.tool_descriptions)

    def to_json(self) -> dict[str, Json]:
        return {"format": self.format, **super().to_json()}


def write_app(name: str, data: AppData) -> Records:
    kind = data.app_type.__name__
    return data.to_json() if kind == name else {KIND: kind, **data.to_json()}


def read_app(name: str, records: Records) -> AppData:
    kind = records.get(KIND, name)
    if not isinstance(kind, str) or kind not in app_types():
        if fault := broken_plug_ins().get(str(kind)):
            raise InputError(f"the plug-in app {kind} is broken ({fault})")
        raise InputError(f"there is no app called {kind!r} (there are: {', '.join(sorted(app_types()))})")
    return AppData.of(app_types()[kind], **{table: rows for table, rows in records.items() if table != KIND})


def _read_apps(apps: Mapping[str, Records], field: str) -> dict[str, AppData]:
    read = {}
    for name, records in apps.items():
        try:
            read[name] = read_app(name, records)
        except InputError as error:
            raise error.within(field, name) from None
    return read
