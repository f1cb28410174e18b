"""The tools of the simulated drive."""

import posixpath
import re
import stat
from base64 import b64decode, b64encode
from collections.abc import Iterator
from typing import Annotated, Any, Literal

from pydantic.json_schema import SkipJsonSchema

from benchmark.apps.files.documents import text_of
from benchmark.apps.files.drive import Drive, Tree
from benchmark.apps.files.paths import ROOT, key_of, name_of, normal_path
from benchmark.apps.files.records import File
from benchmark.simulation import OMITTED, App, Arg, Json, Table, ToolError, tool

_MODE = re.compile(r"[bt+]*([rwax])[bt+]*")
_FOLDER_SIZE = 4096
_UNUSED = Arg("Has no effect.", compare="ignored")


def _path(description: str, example: str = "/Documents/notes.txt") -> Arg:
    return Arg(description, normal=normal_path, widget="path", example=example)


FilePath = Annotated[str, _path("The file's path.")]
FolderPath = Annotated[str, _path("The folder's path.", "/Documents")]
AnyPath = Annotated[str, _path("The path of a file or a folder.")]
MakesParents = Annotated[bool, Arg("Also make any missing folders above it.", compare="ignored")]


class Files(App):
    """The user's drive. Paths start at its root, and `~` is /home/userhome."""

    files = Table(File, key="path", noun="file", label=lambda file: f"/{file.path}")

    @property
    def _drive(self) -> Drive:
        return Drive(self.files)

    def attach(self, path: str) -> tuple[str, str]:
        """A file's name and its content in base64, for another app to send."""
        file = self._drive.file(key_of(path))
        return name_of(file.path), b64encode(file.content).decode()

    def download(self, folder: str, name: str, base64: str) -> str:
        """Save another app's attachment, and return its path."""
        try:
            content = b64decode(base64)
        except ValueError:
            raise ToolError(
                "format_error", f"The attachment {name!r} is damaged.", remediation="Ask its sender for another copy."
            ) from None
        path = posixpath.join(folder, name)
        self._drive.write(key_of(path), content)
        return path

    @tool("read")
    def ls(
        self,
        path: FolderPath = ".",
        detail: Annotated[bool, Arg("Give each entry's type and size, not only its path.")] = False,
        **kwargs: Any,
    ) -> list[Json]:
        """List what is directly inside a folder."""
        self._drive.need(key := key_of(path))
        listed = [key] if self._drive.is_file(key) else self._drive.children(key)
        return [self._details(key) if detail else f"/{key}" for key in listed]

    @tool("read")
    def tree(self, path: FolderPath = ".") -> str:
        """Draw everything inside a folder, at every depth, as an indented tree."""
        self._drive.need(key := key_of(path))
        return f"{posixpath.basename(path) or '/'}\n" + "".join(_branches(self._drive.tree(key), ""))

    @tool("read")
    def info(self, path: AnyPath, **kwargs: Any) -> dict[str, Json]:
        """Show whether a path is a file or a directory, and its size in bytes."""
        self._drive.need(key := key_of(path))
        return self._details(key)

    @tool("read")
    def exists(self, path: AnyPath, **kwargs: Any) -> bool:
        """Say whether there is a file or a folder at a path."""
        return self._drive.exists(key_of(path))

    @tool("read")
    def display(self, path: FilePath) -> bool:
        """Show a file on the user's screen. Returns only whether it exists, not its content."""
        return self.exists(path)

    @tool("read")
    def cat(
        self,
        path: FilePath,
        recursive: Annotated[bool, _UNUSED] = False,
        on_error: Annotated[str, _UNUSED] = "raise",
        **kwargs: Any,
    ) -> str:
        """Return a file's whole content. For PDF, Word and Excel files, use read_document."""
        content = self._drive.file(key_of(path)).content
        try:
            return content.decode()
        except UnicodeDecodeError:
            return repr(content)

    @tool("read")
    def read_document(
        self,
        file_path: FilePath,
        max_lines: Annotated[int | None, Arg("The most lines to return; null for all of them.")] = 20,
    ) -> str:
        """Read a text, PDF, Word or Excel file as text."""
        text = text_of(file_path, self._drive.file(key_of(file_path)).content)
        lines = text.split("\n")
        if max_lines is None or not 0 < max_lines < len(lines):
            return text
        return "\n".join(lines[:max_lines]) + f"\n\n[First {max_lines} of {len(lines)} lines; raise max_lines for more]"

    @tool("write", sentence="opens {path} in mode {mode}")
    def open(
        self,
        path: FilePath,
        mode: Annotated[str, Arg("As in Python: r reads, w makes or empties, a and x make if missing.")] = "rb",
        block_size: Annotated[int | None, _UNUSED] = None,
        cache_options: Annotated[dict[str, Any] | None, _UNUSED] = None,
        compression: Annotated[Literal["infer", "zip", "gzip", "bz2", "lzma", "xz"] | None, _UNUSED] = None,
        **kwargs: Any,
    ) -> str:
        """Open a file, which can create or empty it. It returns no content: read with cat or read_document."""
        key, drive = key_of(path), self._drive
        parsed = _MODE.fullmatch(mode)
        if parsed is None or len(set(mode)) < len(mode) or {"b", "t"} <= set(mode):
            raise ToolError("validation_error", f"{mode!r} is not a mode.", remediation="Use r, rb, w, wb, a or x.")
        if parsed[1] == "x" and drive.exists(key):
            raise ToolError("conflict", f"/{key} already exists.", remediation="Use mode r to leave it as it is.")
        if parsed[1] == "r" or (parsed[1] == "a" and drive.exists(key)):
            drive.file(key)
        else:
            drive.write(key, b"")
        return f"Opened /{key} in mode {mode}."

    @tool("write", sentence="makes the folder {path}")
    def mkdir(
        self,
        path: FolderPath,
        create_parents: MakesParents = True,
        create_recursive: SkipJsonSchema[MakesParents] = OMITTED,
        **kwargs: Any,
    ) -> None:
        """Make a folder that does not exist yet."""
        # Scenarios written for Gaia2's VirtualFileSystem have the second name for the same switch.
        self._drive.make_folder(key_of(path), with_parents=create_parents and create_recursive is not False)

    @tool("write", sentence="makes the folder {path}")
    def makedirs(
        self,
        path: FolderPath,
        exist_ok: Annotated[bool, Arg("Do not fail if the folder is already there.", compare="ignored")] = False,
    ) -> None:
        """Make a folder, and any missing folders above it."""
        if not (exist_ok and self._drive.is_folder(key_of(path))):
            self.mkdir(path)

    @tool("write", sentence="moves {path1} to {path2}")
    def mv(
        self,
        path1: Annotated[str, _path("What to move.")],
        path2: Annotated[str, _path("Its new path, or an existing folder to move it into.", "/Archive/notes.txt")],
        recursive: Annotated[bool, _UNUSED] = False,
        maxdepth: Annotated[int | None, _UNUSED] = None,
        **kwargs: Any,
    ) -> None:
        """Move or rename a file, or a folder with all that is in it."""
        self._drive.move(key_of(path1), key_of(path2))

    @tool("write", sentence="deletes {path}")
    def rm(
        self,
        path: AnyPath,
        recursive: Annotated[bool, Arg("Must be true to delete a folder.", compare="ignored")] = False,
        maxdepth: Annotated[int | None, _UNUSED] = None,
    ) -> None:
        """Delete a file, or a folder with all that is in it, for good."""
        key = key_of(path)
        if not recursive and self._drive.is_folder(key):
            raise ToolError(
                "validation_error",
                f"/{key} is a folder.",
                remediation="Set recursive to true to delete it with all that is in it.",
            )
        self._drive.remove(key)

    @tool("write", listed=False, sentence="deletes the empty folder {path}")
    def rmdir(self, path: FolderPath) -> None:
        """Delete a folder that is empty."""
        key = key_of(path)
        if self._drive.is_file(key) or self._drive.below(key):
            raise ToolError("conflict", f"/{key} is not an empty folder.", remediation="Delete it with rm.")
        self._drive.remove(key)

    def _details(self, key: str) -> dict[str, Json]:
        is_file = key != ROOT and self._drive.is_file(key)
        return {
            "name": f"/{key}",
            "size": len(self.files[key].content) if is_file else _FOLDER_SIZE,
            "type": "file" if is_file else "directory",
            "islink": False,
            "mode": stat.S_IFREG | 0o644 if is_file else stat.S_IFDIR | 0o755,
            # Gaia2 shows its host's values for these. A world has none.
            **dict.fromkeys(("created", "mtime"), 0.0),
            **dict.fromkeys(("uid", "gid", "ino"), 0),
            "nlink": 1,
        }


def _branches(tree: Tree, indent: str) -> Iterator[str]:
    for number, name in enumerate(sorted(tree), 1):
        yield f"{indent}{'└──' if number == len(tree) else '├──'} {name}\n"
        yield from _branches(tree[name], indent + "    ")


def files_of(app: App) -> Files:
    """The drive in which another app finds and saves attachments."""
    if (files := app.other(Files)) is None:
        raise ToolError("not_found", "The user has no files here.", remediation="Go on without the attachment.")
    return files
