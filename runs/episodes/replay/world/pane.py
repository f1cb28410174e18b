"""Chooses the app and the table to show at a step, and the drawing that suits them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from benchmark.apps.calendar import CalendarEvent
from benchmark.apps.calendar_api.records import Event
from benchmark.apps.emails.records import Email
from benchmark.apps.files.records import File
from benchmark.apps.messages.records import Conversation
from benchmark.apps.shopping.records import Line, Order
from benchmark.apps.user_interface import AgentUserInterface, InterfaceMessage
from benchmark.simulation import Setting, plain
from benchmark.simulation.step import Step
from runs.episodes.replay.moment import as_text
from runs.episodes.replay.trajectory import Trajectory
from runs.episodes.replay.world import calendars, chats, files, lists
from runs.episodes.replay.world.state import Call, Look, TableState
from scenarios.schema_forms.kinds import label_for
from scenarios.wording.changes import ChangedRecord, changed_records

APPS_SHOWN = 5
CHANGES_SHOWN = 5
_DIALOGUE = AgentUserInterface.__name__

DRAWINGS: dict[type, tuple[str, Callable[[TableState], dict[str, Any]]]] = {
    CalendarEvent: ("week", calendars.own_week),
    Event: ("week", calendars.shared_week),
    Email: ("mailbox", lists.mailbox),
    Conversation: ("chats", chats.conversations),
    InterfaceMessage: ("chats", chats.dialogue),
    Line: ("cart", lists.cart),
    Order: ("orders", lists.orders),
    File: ("files", files.tree),
}
"""By type of record, a template in `replay/world/` and what makes its context. Any other type gets a table."""


@dataclass(frozen=True)
class Tab:
    label: str
    query: str
    is_open: bool
    changed: int


class WorldPane:
    """`wanted` is the call that the reference would have made here."""

    def __init__(self, trajectory: Trajectory, step: Step, look: Look, wanted: Call | None = None) -> None:
        self.trajectory, self.step, self.world = trajectory, step, trajectory.scenario.world
        self._apps = sorted(
            (name for name, data in self.world.apps.items() if data.tables and not data.app_type.hidden),
            key=lambda name: name == _DIALOGUE,
        )
        self.is_pinned = look.app in self._apps
        app = look.app if self.is_pinned else self._app_in_play(wanted)
        self._tables = {
            name: TableState(trajectory, step, replace(look, app=app, part=name), wanted)
            for name in self.world.apps[app].tables
        }
        self.table = self._tables.get(look.part) or max(self._tables.values(), key=self._interest)
        self.look = self.table.look
        self._changes = [change for change in trajectory.apparent_changes[step.number] if change.app == app]

    @property
    def apps(self) -> tuple[list[Tab], list[Tab]]:
        """Those to show, which are the open one and the first that the episode uses, and those for a menu."""
        ranked = [app for app in dict.fromkeys([*self.trajectory.apps_used, *self._apps]) if app in self._apps]
        first = ranked if len(ranked) <= APPS_SHOWN + 1 else ranked[:APPS_SHOWN]
        shown = first if self.look.app in first else [*first[:-1], self.look.app]
        return self._tabs(shown), self._tabs([app for app in self._apps if app not in shown])

    def _tabs(self, apps: list[str]) -> list[Tab]:
        return [
            Tab(
                "User" if app == _DIALOGUE else app,
                Look(app, view=self.look.view).query(),
                app == self.look.app,
                sum(len(self.trajectory.last_edits((app, t), self.step.number)) for t in self.world.apps[app].tables),
            )
            for app in apps
        ]

    @property
    def parts(self) -> list[Tab]:
        base = self.world.apps[self.look.app].tables
        return [
            Tab(label_for(name), state.look.query(key="", leaf=""), state is self.table, len(state.edits))
            for name, state in sorted(self._tables.items(), key=lambda item: not _is_drawn(item[1]))
            if _is_drawn(state) or state is self.table or state.edits or (base[name] and not _is_setting(state))
        ]

    @property
    def other_view(self) -> str:
        return self.look.query(view="" if self.look.view == "json" else "json")

    @cached_property
    def changes(self) -> list[ChangedRecord]:
        return changed_records(self.world, self._changes[:CHANGES_SHOWN])

    @property
    def more_changes(self) -> int:
        return max(len(self._changes) - CHANGES_SHOWN, 0)

    @cached_property
    def drawn(self) -> dict[str, Any]:
        plain_table = ("json", _as_json) if self.look.view == "json" else None
        name, draw = plain_table or DRAWINGS.get(self.table.declared.record_type, ("table", lists.table))
        return {"template": f"runs/episodes/replay/world/{name}.html", **draw(self.table)}

    def _app_in_play(self, wanted: Call | None) -> str:
        """That of this step or of the last one in an app, or before any, of the first."""
        steps, number = self.trajectory.steps, self.step.number
        tools = [step.tool for step in (*steps[number::-1], *steps[number:])]
        tools.insert(self.step.is_call, wanted[0] if wanted else "")
        tools += [node.tool for node in self.trajectory.scenario.graph.nodes.values()]
        apps = (self.world.tools[tool].app for tool in tools if tool in self.world.tools)
        return next((app for app in apps if app in self._apps and app != _DIALOGUE), _DIALOGUE)

    def _interest(self, state: TableState) -> tuple[bool, bool, bool, bool, int]:
        """A table that this step changed comes first, then an app's only drawing, then one that the step concerns."""
        last = max((edit.step.number for edit in state.edits.values()), default=-1)
        is_the_drawing = _is_drawn(state) and sum(map(_is_drawn, self._tables.values())) == 1
        is_concerned = state.concerned is not None and not _is_setting(state)
        return last == self.step.number, is_the_drawing, is_concerned, _is_drawn(state), last


def _is_drawn(state: TableState) -> bool:
    return state.declared.record_type in DRAWINGS


def _is_setting(state: TableState) -> bool:
    return isinstance(state.declared, Setting)


def _as_json(state: TableState) -> dict[str, Any]:
    page = state.page([key for key in state.records if not state.is_removed(key)], size=3)
    return page | {"texts": [(row, as_text(plain(row.record))) for row in page["rows"]]}
