"""Contacts from vCard 2.1, 3.0 and 4.0, as phones and address books export them.

vobject reads the lines. Its own cards are not used, because they cut a value at a comma that phones do not escape.
"""

import io
import re
from collections.abc import Iterator

from vobject.base import ContentLine, VObjectError, getLogicalLines, textLineToContentLine
from vobject.icalendar import stringToTextValues

from benchmark.formats.contact_fields import Cell, Column, ContactRow, contact_rows
from benchmark.formats.rows import Encoding, text_of

MAX_PROPERTIES = 1_000

_BEGIN = re.compile(r"(?:^|(?<=\r))[ \t]*BEGIN: ?VCARD", re.IGNORECASE | re.MULTILINE)
_TEXTS = {"FN": "name", "EMAIL": "email", "TEL": "phone", "TITLE": "job", "ROLE": "job", "NOTE": "description"}
# What the parts between the semicolons are: a field, or in brackets what to call a part that has none.
_PARTS = {
    "N": ("last_name", "first_name", "middle_name", "(prefix)", "(suffix)"),
    "ORG": ("company", "(department)"),
    "GENDER": ("gender", "(identity)"),
    "ADR": ("(post box)", "more_street", "street", "city_living", "(region)", "(postal code)", "country"),
}
_BOOKKEEPING = {"VERSION", "PRODID", "REV", "UID", "X-ABUID", "X-ABLABEL", "X-ABADR"}
_ALWAYS_COVERED = [Cell("", Column(field), "") for field in (*_TEXTS.values(), "street", "city_living", "country")]


def is_vcard(content: bytes, encoding: Encoding = "utf-8-sig") -> bool:
    """Whether a file of contacts holds vCards, whatever its name."""
    return _BEGIN.search(text_of(content, encoding)) is not None


def read_cards(content: bytes, encoding: Encoding = "utf-8-sig") -> list[ContactRow]:
    """A contact or a fault for each card."""
    return contact_rows(_cards(text_of(content, encoding)))


def _cards(text: str) -> Iterator[tuple[int, list[Cell] | str]]:
    number, (before, *cards) = 1, _BEGIN.split(io.StringIO(text, newline=None).read())
    for card in cards:
        number, before = number + before.count("\n"), card
        yield number, _card(card, number)


def _card(text: str, first_line: int) -> list[Cell] | str:
    """The card's cells, or why it is no contact."""
    cells = list(_ALWAYS_COVERED)
    for position, (written, number) in enumerate(getLogicalLines(io.StringIO(text))):
        if position > MAX_PROPERTIES:
            return f"it has more than {MAX_PROPERTIES:,} properties"
        if not written.strip():
            continue
        try:
            line = textLineToContentLine(written.strip())
        except (VObjectError, ValueError, LookupError, TypeError):
            cells.append(Cell(f"unreadable line {first_line + number - 1}", None, written))
            continue
        if line.name == "END":
            return cells
        if line.name in ("KIND", "X-ADDRESSBOOKSERVER-KIND") and line.value.lower() == "group":
            return "it is a group of contacts"
        if line.name not in _BOOKKEEPING:
            cells += _cells(line, position)
    return "it has no END line; the file may be cut off"


def _cells(line: ContentLine, position: int) -> Iterator[Cell]:
    types = ",".join([*line.params.get("TYPE", ()), *line.singletonparams, *line.params]).lower()
    if line.name in _TEXTS:
        [value] = stringToTextValues(line.value, listSeparator=None, charList="\\;,:Nn")
        rank = 3 if line.name == "ROLE" or "fax" in types else 0 if "pref" in types else 1 if "cell" in types else 2
        value = value.removeprefix("tel:") if line.name == "TEL" else value.replace("\r\n", "\n")
        yield Cell(line.name, Column(_TEXTS[line.name], rank), value)
    elif line.name in _PARTS:
        place = "" if line.name != "ADR" else f"{'home' if 'home' in types else 'other'} {position}"
        for part, value in zip(_PARTS[line.name], stringToTextValues(line.value, listSeparator=";"), strict=False):
            if part.startswith("("):
                yield Cell(f"{line.name} {part}", None, value)
            else:
                yield Cell(line.name, Column(part, place=place), value)
    else:
        yield Cell(line.name, None, line.value[:100])
