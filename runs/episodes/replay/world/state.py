"""One app's records as a step left them, and which of them to look at."""

import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any, Generic, Self, TypeVar
from urllib.parse import urlencode

from django.core.paginator import Page, Paginator
from django.http import QueryDict

from benchmark.simulation import Json
from benchmark.simulation.plain import strings
from benchmark.simulation.step import Step
from runs.episodes.replay.trajectory import Edit, Trajectory

PAGE_SIZE = 10
_STRINGS_SEARCHED = 300

Record = TypeVar("Record")
Call = tuple[str, dict[str, Json]]


def number_in(text: str, default: int | None = None) -> int | None:
    return int(text) if re.fullmatch(r"-?[0-9]{1,9}", text) else default


@dataclass(frozen=True)
class Look:
    """What the viewer chose to see. Whatever is empty follows the step.

    part: a table of the app.
    key:  a record, a folder, or whose calendar.
    leaf: a page of records, or a week.
    """

    app: str = ""
    part: str = ""
    key: str = ""
    leaf: str = ""
    view: str = ""

    @classmethod
    def asked_in(cls, query: QueryDict) -> Self:
        return cls(**{name: query.get(name, "") for name in asdict(cls())})

    def query(self, **changes: Any) -> str:
        return urlencode({name: value for name, value in asdict(replace(self, **changes)).items() if value != ""})


@dataclass(frozen=True)
class Mark:
    """A record's last change. `unknown` says why the agent did not know of it."""

    verb: str
    step: Step
    is_now: bool
    unknown: str

    @property
    def classes(self) -> str:
        return f"{self.verb}{' now' * self.is_now}{' unknown-to-agent' * bool(self.unknown)}"


@dataclass(frozen=True)
class Shown(Generic[Record]):
    """A record on the page, with the query that opens it."""

    key: str
    record: Record
    mark: Mark | None
    is_open: bool
    query: str


class TableState:
    """`records` keeps those that were removed, so that they can be drawn struck out."""

    def __init__(self, trajectory: Trajectory, step: Step, look: Look, wanted: Call | None) -> None:
        self.trajectory, self.step, self.look, self.wanted = trajectory, step, look, wanted
        data = trajectory.scenario.world.apps[look.app]
        self.declared, self._base = data.app_type.tables[look.part], data.tables[look.part]
        self.edits: dict[str, Edit] = trajectory.last_edits((look.app, look.part), step.number)

    def beside(self, table: str) -> "TableState":
        return TableState(self.trajectory, self.step, Look(self.look.app, table), None)

    @cached_property
    def records(self) -> dict[str, Any]:
        changed = self.parsed(*(edit.change.after or edit.change.before for edit in self.edits.values()))
        return {**self._base, **dict(zip(self.edits, changed, strict=True))}

    def parsed(self, *records: Json) -> list[Any]:
        return self.declared.adapter.validate_python(records)

    def is_removed(self, key: str) -> bool:
        return key in self.edits and self.edits[key].change.after is None

    @cached_property
    def concerned(self) -> str | None:
        """The record that the step changed, named or found, or that the write wanted here would have named."""
        changed = (c.key for c in self.step.changes if (c.app, c.table) == (self.look.app, self.look.part))
        named = (text for text in self._named() if text in self._base or text in self.edits)
        return next(changed, None) or next(named, None)

    @cached_property
    def focus(self) -> str | None:
        if self.look.key in self._base or self.look.key in self.edits:
            return self.look.key
        return self.concerned or max(self.edits, key=lambda key: self.edits[key].step.number, default=None)

    def mark(self, key: str) -> Mark | None:
        if (edit := self.edits.get(key)) is None:
            return None
        verb = "removed" if edit.apparent.after is None else "added" if edit.apparent.before is None else "changed"
        return self.mark_of(edit.step, verb)

    def mark_of(self, step: Step, verb: str) -> Mark:
        return Mark(verb, step, step is self.step, self.trajectory.unknown(step, self.step.number))

    def shown(self, key: str) -> Shown[Any]:
        return Shown(key, self.records[key], self.mark(key), key == self.focus, self.look.query(key=key))

    def page(self, keys: list[str], size: int = PAGE_SIZE, leaf: str | None = None) -> dict[str, Any]:
        """For `pages.html`: the page that was asked for, or else the one that holds the focus."""
        holding = keys.index(self.focus) // size + 1 if self.focus in keys else 1
        page: Page[str] = Paginator(keys, size).get_page(number_in(self.look.leaf if leaf is None else leaf, holding))
        return {
            "page": page,
            "rows": [self.shown(key) for key in page],
            "earlier": page.has_previous() and self.look.query(key="", leaf=page.number - 1),
            "later": page.has_next() and self.look.query(key="", leaf=page.number + 1),
        }

    def _named(self) -> Iterator[str]:
        for value in (self.step.args, self.wanted[1] if self.wanted else None, self.step.result):
            yield from islice(strings(value), _STRINGS_SEARCHED)
