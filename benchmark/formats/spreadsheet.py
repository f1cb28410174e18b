"""CSV that a spreadsheet opens as it was meant: text stays text, and unknown stays empty."""

import csv
from collections.abc import Iterable, Iterator
from io import StringIO

_STARTS_A_FORMULA = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def csv_lines(rows: Iterable[Iterable[object]]) -> Iterator[str]:
    """One line for each row, as it comes."""
    for row in rows:
        line = StringIO()
        csv.writer(line).writerow(map(_cell, row))
        yield line.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, str) and (value.lstrip().startswith(_STARTS_A_FORMULA) or value.startswith(("\t", "\r"))):
        return f"'{value}"
    return value
