"""The kernel: records and their changes, tools, steps and the event queue. No threads and no wall clock."""

from benchmark.simulation.added_fields import added_fields
from benchmark.simulation.app import App, Setting, Table
from benchmark.simulation.argument import Arg
from benchmark.simulation.context import Caller
from benchmark.simulation.errors import InputError, ToolError
from benchmark.simulation.plain import Json, plain
from benchmark.simulation.tool import OMITTED, Notice, Tool, tool
from benchmark.simulation.world import AppData, World

__all__ = [
    "OMITTED",
    "App",
    "AppData",
    "Arg",
    "Caller",
    "InputError",
    "Json",
    "Notice",
    "Setting",
    "Table",
    "Tool",
    "ToolError",
    "World",
    "added_fields",
    "plain",
    "tool",
]
