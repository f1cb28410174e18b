"""Paths in the simulated drive. They are only keys of records, and never reach the host."""

import posixpath

from benchmark.apps.spellings import each_text
from benchmark.simulation import ToolError

ROOT = ""

_HOME = "home/userhome/"
_LONGEST_NAME = 255
_DEEPEST = 100


def key_of(path: str) -> str:
    """A path as the drive stores it: `Documents/a.txt`."""
    key = _tidied(path)
    names = key.split("/")
    if names[0] == "..":
        raise ToolError(
            "permission_error",
            f"The path {path!r} leads out of the drive.",
            remediation="Give a path below the drive's root, such as /Documents.",
        )
    if "\0" in key or len(names) > _DEEPEST or any(len(name.encode()) > _LONGEST_NAME for name in names):
        raise ToolError(
            "validation_error",
            "The path is too long or holds a null character.",
            remediation=f"Use at most {_DEEPEST} levels, with names of at most {_LONGEST_NAME} bytes.",
        )
    return key


def parent_of(key: str) -> str:
    return key.rpartition("/")[0]


def name_of(key: str) -> str:
    return key.rpartition("/")[2]


def inside(folder: str) -> str:
    """What the keys of a folder's contents start with."""
    return f"{folder}/" if folder else ROOT


@each_text
def normal_path(path: str) -> str:
    return f"/{_tidied(path)}"


def _tidied(path: str) -> str:
    if path.startswith("~"):
        path = _HOME + path[1:]
    key = posixpath.normpath(path.lstrip("/"))
    return ROOT if key == "." else key
