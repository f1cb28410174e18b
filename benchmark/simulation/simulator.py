"""Runs tool calls against a world, each as one transaction."""

from collections.abc import Mapping
from typing import NamedTuple

from benchmark.simulation.context import Caller, Context
from benchmark.simulation.errors import ToolError
from benchmark.simulation.plain import Json, plain
from benchmark.simulation.store import Change, Store
from benchmark.simulation.world import World

_DEFAULT_CALLER = Caller()


class Outcome(NamedTuple):
    result: Json = None
    error: dict[str, Json] | None = None
    changes: tuple[Change, ...] = ()
    notifications: tuple[str, ...] = ()


class Simulator:
    """The records of one episode. `start` is Unix seconds, and each call says how long after it it runs."""

    def __init__(self, world: World, start: float = 0.0, seed: int = 0, time_zone: str = "UTC") -> None:
        self.world, self.start, self.seed, self.time_zone = world, start, seed, time_zone
        self.store = Store(world.tables)
        self._successes: dict[str, int] = {}

    def call(
        self,
        name: str,
        args: Mapping[str, Json],
        at: float = 0.0,
        caller: Caller = _DEFAULT_CALLER,
        event: str | None = None,
    ) -> Outcome:
        """Run a tool of the world. `event` is the id of the event that calls it, if no agent does."""
        app, app_type, tool = self.world.tools[name]
        # Keyed by the event or the tool, so that other calls, failed ones too, never shift an id.
        stream = f"event/{event}" if event is not None else name
        key = f"{self.seed}/{stream}/{self._successes.get(stream, 0)}"
        context = Context(self.world, self.store, self.start + at, self.time_zone, caller, event is not None, key)
        try:
            result = plain(tool.function(app_type(app, context), **tool.validate(args, name)))
        except ToolError as error:
            self.store.roll_back()
            return Outcome(error=plain(error.to_dict()))
        self._successes[stream] = self._successes.get(stream, 0) + 1
        return Outcome(result, None, self.store.commit(), tuple(context.notifications))

    def clone(self) -> "Simulator":
        twin = Simulator(self.world, self.start, self.seed, self.time_zone)
        twin.store, twin._successes = Store(self.store.tables), self._successes.copy()
        return twin
