"""What the readers of contact and calendar files share: a record or a fault for each row."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

from pydantic import ValidationError

from benchmark.simulation import InputError, Json
from benchmark.simulation.app import Collection

Record = TypeVar("Record")
Encoding = Literal["utf-8-sig", "cp1252", "utf-16"]

ENCODINGS: dict[Encoding, str] = {"utf-8-sig": "UTF-8", "cp1252": "Windows-1252", "utf-16": "UTF-16"}
MAX_BYTES = 20 * 2**20
MAX_ROWS = 50_000
MAX_LINES = 1_000_000


@dataclass(frozen=True)
class Row(Generic[Record]):
    """`ignored` names the columns or properties that hold something which the record does not."""

    line: int
    record: Record | None = None
    fault: str = ""
    ignored: tuple[str, ...] = ()


def record_of(table: Collection[Record], fields: dict[str, Json]) -> Record:
    try:
        return table.adapter.validate_python([fields])[0]
    except ValidationError as error:
        raise InputError(*((path[1:], fault) for path, fault in InputError.from_validation(error).problems)) from None


def text_of(content: bytes, encoding: Encoding) -> str:
    if len(content) > MAX_BYTES:
        raise InputError(f"the file may have at most {MAX_BYTES // 2**20} MB")
    advice = "choose the encoding that it was saved in, or save it as UTF-8"
    if encoding == "utf-8-sig":
        # iCalendar and vCard fold lines by bytes, and some programs do so in the middle of a character.
        content = re.sub(rb"(\r?\n[ \t])([\x80-\xbf]+)", rb"\2\1", content)
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError as error:
        raise InputError(f"byte {error.start} is not {ENCODINGS[encoding]}; {advice}") from None
    if "\x00" in text:
        raise InputError(f"this is not {ENCODINGS[encoding]} text; {advice}")
    if max(text.count("\n"), text.count("\r")) > MAX_LINES:
        raise InputError(f"the file may have at most {MAX_LINES:,} lines")
    if not text.strip():
        raise InputError("the file is empty")
    return unicodedata.normalize("NFC", text)  # So that a search finds an accent however it was typed.
