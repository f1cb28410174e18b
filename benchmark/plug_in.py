"""All that a plug-in imports. These names keep working in later releases; see docs/plug-ins.md."""

from benchmark.agents import Call, Exchange, Move, News, Prompt, Request, Usage
from benchmark.apps.system import WAIT
from benchmark.apps.user_interface import REPLY
from benchmark.simulation import App, Arg, Notice, Setting, Table, ToolError, added_fields, tool

__all__ = [
    "REPLY",
    "WAIT",
    "App",
    "Arg",
    "Call",
    "Exchange",
    "Move",
    "News",
    "Notice",
    "Prompt",
    "Request",
    "Setting",
    "Table",
    "ToolError",
    "Usage",
    "added_fields",
    "tool",
]
