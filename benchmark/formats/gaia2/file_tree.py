"""A Gaia2 document names its files, and their contents come from a folder."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmark.apps.files import File
from benchmark.formats.gaia2.states import State, listed, mapping
from benchmark.simulation import InputError

MAX_FILE_BYTES = 100 * 2**20
MAX_TOTAL_BYTES = 2**30

_DATASET_FOLDER = "demo_filesystem"


class Entry(NamedTuple):
    """A file or an empty folder. `origin` is where its content is on the host, and `changed` when that was written."""

    path: str
    is_folder: bool
    origin: str = ""
    size: int = 0
    changed: int = 0


def entries_of(state: State, contents: Path | None) -> list[Entry]:
    entries = list(dict.fromkeys(_walk(mapping(state, "files"), ())))
    if contents is None:
        return entries
    if not contents.is_dir():
        raise InputError(f"{contents} is not a folder of file contents")
    root = contents.resolve()
    base = root / _DATASET_FOLDER if (root / _DATASET_FOLDER).is_dir() else root
    entries = [entry if entry.is_folder else _located(entry, base, root) for entry in entries]
    if sum(entry.size for entry in entries) > MAX_TOTAL_BYTES:
        raise InputError(f"its files may hold at most {MAX_TOTAL_BYTES // 2**20} MB in all")
    return entries


def tables_of(entries: list[Entry]) -> State:
    try:
        return {"files": [_file(entry) for entry in entries]}
    except (OSError, ValueError) as error:
        raise InputError((("files",), str(error))) from None


def _file(entry: Entry) -> File:
    if entry.origin:
        return File.holding(entry.path, Path(entry.origin).read_bytes())
    return File(path=entry.path, is_folder=entry.is_folder)


def _walk(folder: State, names: tuple[str, ...]) -> Iterator[Entry]:
    for node in listed(folder, "children"):
        name = node.get("name")
        if not isinstance(name, str) or name in ("", ".", "..") or "/" in name or "\0" in name:
            raise InputError((("files", *names), f"{name!r} is not the name of a file or folder"))
        is_folder = node.get("type") == "directory"
        if is_folder and node.get("children"):
            yield from _walk(node, (*names, name))
        else:
            # The slash keeps a name that starts with ~ from meaning the home folder.
            yield Entry("/" + "/".join((*names, name)), is_folder)


def _located(entry: Entry, base: Path, root: Path) -> Entry:
    origin = Path(os.path.realpath(base / entry.path[1:]))
    if not origin.is_relative_to(root):
        raise InputError(f"{entry.path[1:]} is a link that leads out of {root}; put a copy of the file there instead")
    if not os.path.isfile(origin):  # noqa: PTH113 - Path.is_file raises on a name that is too long
        return entry
    status = origin.stat()
    if status.st_size > MAX_FILE_BYTES:
        raise InputError(f"{origin} is larger than {MAX_FILE_BYTES // 2**20} MB")
    return entry._replace(origin=str(origin), size=status.st_size, changed=status.st_mtime_ns)
