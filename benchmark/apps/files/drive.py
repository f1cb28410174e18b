"""A tree of files and folders over a flat table, with a POSIX file system's successes and failures."""

from dataclasses import replace

from benchmark.apps.files.paths import ROOT, inside, key_of, name_of, parent_of
from benchmark.apps.files.records import File
from benchmark.simulation import ToolError
from benchmark.simulation.store import Rows

Tree = dict[str, "Tree"]


class Drive:
    """Every method takes keys, as `key_of` makes them."""

    def __init__(self, records: Rows[File]) -> None:
        self._records = records

    def is_file(self, key: str) -> bool:
        return key in self._records and not self._records[key].is_folder

    def is_folder(self, key: str) -> bool:
        if key in self._records:
            return self._records[key].is_folder
        prefix = inside(key)
        return key == ROOT or any(other.startswith(prefix) for other in self._records)

    def exists(self, key: str) -> bool:
        return key in self._records or self.is_folder(key)

    def need(self, key: str) -> None:
        if not self.exists(key):
            raise ToolError(
                "not_found",
                f"There is no file or folder at /{key}.",
                details={"path": f"/{key}"},
                remediation="Find the path with ls or tree. Upper and lower case differ.",
            )

    def file(self, key: str) -> File:
        self.need(key)
        self._refuse_folder(key)
        return self._records[key]

    def below(self, folder: str) -> list[str]:
        """The records in a folder, at any depth."""
        prefix = inside(folder)
        return [key for key in self._records if key.startswith(prefix)]

    def children(self, folder: str) -> list[str]:
        prefix = inside(folder)
        return sorted({prefix + key.removeprefix(prefix).partition("/")[0] for key in self.below(folder)})

    def tree(self, key: str) -> Tree:
        """The names in a folder, each with those inside it. A file's tree is its own name."""
        if self.is_file(key):
            return {name_of(key): {}}
        tree: Tree = {}
        for path in self.below(key):
            branch = tree
            for name in path.removeprefix(inside(key)).split("/"):
                branch = branch.setdefault(name, {})
        return tree

    def write(self, key: str, content: bytes) -> None:
        self._refuse_folder(key)
        self._need_folder(parent_of(key))
        if not self.is_file(key) or self._records[key].content != content:
            self._records.put(File.holding(key, content))

    def make_folder(self, key: str, *, with_parents: bool) -> None:
        self._refuse_existing(key)
        self._check_parents(key, may_be_missing=with_parents)
        self._records.put(File(path=key, is_folder=True))

    def remove(self, key: str) -> None:
        self.need(key)
        for removed in self._with_contents(key):
            self._records.delete(removed)
        self._keep_folder(parent_of(key))

    def move(self, source: str, target: str) -> None:
        self.need(source)
        if source == target:
            return
        if self.is_folder(target):
            target = inside(target) + name_of(source)
            self._refuse_existing(target)
        if moves_folder := self.is_folder(source):
            self._refuse_existing(target)
            if target.startswith(inside(source)):
                raise ToolError(
                    "conflict", f"/{source} cannot move into itself.", remediation="Choose a place outside it."
                )
        self._check_parents(target, may_be_missing=moves_folder)
        for key in self._with_contents(source):
            self._records.put(replace(self._records.delete(key), path=key_of(target + key.removeprefix(source))))
        self._keep_folder(parent_of(source))

    def _with_contents(self, key: str) -> list[str]:
        return [key, *self.below(key)] if key in self._records else self.below(key)

    def _keep_folder(self, key: str) -> None:
        """A folder that has no record of its own must outlast its contents."""
        if not self.exists(key):
            self._records.put(File(path=key, is_folder=True))

    def _check_parents(self, key: str, *, may_be_missing: bool) -> None:
        parent = parent_of(key)
        while may_be_missing and not self.exists(parent):
            parent = parent_of(parent)
        self._need_folder(parent)

    def _need_folder(self, key: str) -> None:
        if not self.is_folder(key):
            raise ToolError(
                "not_found",
                f"There is no folder at /{key}.",
                details={"path": f"/{key}"},
                remediation="Choose a folder that exists, or make it first with mkdir.",
            )

    def _refuse_folder(self, key: str) -> None:
        if self.is_folder(key):
            raise ToolError(
                "validation_error", f"/{key} is a folder, not a file.", remediation="List what is in it with ls."
            )

    def _refuse_existing(self, key: str) -> None:
        if self.exists(key):
            raise ToolError("conflict", f"/{key} already exists.", remediation="Use it as it is, or pick another name.")
