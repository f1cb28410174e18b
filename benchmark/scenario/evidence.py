"""How a write's evidence names a record of the world: as `App.table/key`."""

from typing import NamedTuple

from benchmark.simulation import World


class RecordName(NamedTuple):
    """One record of a world. As text, it is what `Write.evidence` holds."""

    app: str
    table: str
    key: str

    @classmethod
    def parse(cls, entry: str) -> "RecordName":
        """The parts of `App.table/key`. The key may hold dots and slashes, and a missing part is empty."""
        place, _, key = entry.partition("/")
        app, _, table = place.rpartition(".")
        return cls(app, table, key)

    def is_in(self, world: World) -> bool:
        """Whether the world has this record."""
        return self.key in world.tables.get((self.app, self.table), ())

    def __str__(self) -> str:
        return f"{self.app}.{self.table}/{self.key}"
