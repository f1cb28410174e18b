"""A drive as a tree, open along one path."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from benchmark.apps.files.paths import ROOT, name_of, parent_of
from runs.episodes.replay.world.state import Mark, TableState

NAMES_SHOWN = 15
"""Of each folder, on either side of the open one."""


@dataclass(frozen=True)
class Branch:
    """`skipped` stands for that many names which are not shown, and its query opens the nearest of them."""

    name: str
    depth: range
    is_folder: bool
    is_open: bool
    mark: Mark | None
    query: str
    skipped: int = 0


def tree(state: TableState) -> dict[str, Any]:
    children: dict[str, set[str]] = {ROOT: set()}
    for path, file in state.records.items():
        if file.is_folder:
            children.setdefault(path, set())
        while path and path not in children.setdefault(parent_of(path), set()):
            children[parent_of(path)].add(path)
            path = parent_of(path)
    chosen = state.look.key if state.look.key in children and state.look.key else state.focus or ROOT

    def branches(folder: str, depth: int) -> Iterator[Branch]:
        paths = sorted(children[folder], key=lambda path: (path not in children, path.casefold()))
        is_open = [f"{chosen}/".startswith(f"{path}/") for path in paths]
        middle = is_open.index(True) if any(is_open) else 0
        first, end = max(middle - NAMES_SHOWN, 0), middle + NAMES_SHOWN + 1
        if first:
            yield Branch("", range(depth), False, False, None, state.look.query(key=paths[first - 1]), first)
        for path, opened in zip(paths[first:end], is_open[first:end], strict=True):
            yield Branch(
                name_of(path), range(depth), path in children, opened, state.mark(path), state.look.query(key=path)
            )
            if opened and path in children:
                yield from branches(path, depth + 1)
        if end < len(paths):
            yield Branch("", range(depth), False, False, None, state.look.query(key=paths[end]), len(paths) - end)

    return {"branches": list(branches(ROOT, 0)), "file": None if chosen in children else state.records.get(chosen)}
