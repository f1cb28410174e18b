"""Tables for a terminal."""

from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

_NEVER_WRAPPED = 10_000


def as_table(headings: Sequence[str], rows: Iterable[Sequence[str]], *, names: int = 1) -> str:
    """The first `names` columns are text, and the rest figures."""
    columns = [Column(Text(text), justify="left" if n < names else "right") for n, text in enumerate(headings)]
    table = Table(*columns, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*map(Text, row))
    console = Console(width=_NEVER_WRAPPED, color_system=None)
    with console.capture() as printed:
        console.print(table)
    return printed.get()
