"""Zip files that are sent as they are made."""

import re
import zipfile
from collections.abc import Iterable, Iterator
from io import RawIOBase
from typing import Any

from benchmark.simulation.plain import digest

Member = tuple[str, bytes]
"""A path in the archive, and its content."""

_LONGEST_NAME_BYTES = 150


class _Outlet(RawIOBase):
    """It cannot seek, so zipfile never goes back to what it has written."""

    def __init__(self) -> None:
        self.unsent: list[bytes] = []

    def write(self, content: Any) -> int:
        self.unsent.append(bytes(content))
        return len(content)

    def take(self) -> bytes:
        taken, self.unsent = b"".join(self.unsent), []
        return taken


def zipped(members: Iterable[Member]) -> Iterator[bytes]:
    """Only one member is held at a time."""
    outlet = _Outlet()
    with zipfile.ZipFile(outlet, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for path, content in members:
            archive.writestr(path, content)
            yield outlet.take()
    yield outlet.take()


def file_name(name: str) -> str:
    """One part of a path that is safe on any system. Two names that had to be changed stay different."""
    safe = re.sub(r"[^\w.-]+|^\.+|\.+$", "_", name).encode()[:_LONGEST_NAME_BYTES].decode(errors="ignore")
    return safe if name and safe == name else f"{safe}-{digest(name)[:6]}"
