"""A file or folder of the simulated drive."""

from base64 import b64decode, b64encode
from typing import Annotated

from benchmark.apps.files.paths import ROOT, key_of
from benchmark.apps.record import record
from benchmark.simulation import Arg, ToolError


@record
class File:
    """The folders above a path exist without a record, so only an empty folder needs one."""

    path: Annotated[str, Arg(widget="path", example="Documents/notes.txt")]
    is_folder: bool = False
    text: Annotated[str, Arg("The content, if it is text.", widget="long_text")] = ""
    base64: Annotated[str, Arg("The content, if it is not text.", widget="base64")] = ""

    def __post_init__(self) -> None:
        try:
            object.__setattr__(self, "path", key_of(self.path))
        except ToolError as error:
            raise ValueError(error.message) from None
        if self.path == ROOT:
            raise ValueError("the path is empty")
        if self.is_folder + bool(self.text) + bool(self.base64) > 1:
            raise ValueError("give only one of is_folder, text and base64")
        if self.base64:
            try:
                b64decode(self.base64)
            except ValueError:
                raise ValueError("base64 cannot be decoded; put plain text under text") from None

    @classmethod
    def holding(cls, path: str, content: bytes) -> "File":
        try:
            return cls(path=path, text=content.decode())
        except UnicodeDecodeError:
            return cls(path=path, base64=b64encode(content).decode())

    @property
    def content(self) -> bytes:
        return b64decode(self.base64) if self.base64 else self.text.encode()
