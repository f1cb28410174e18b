"""Listings, a page at a time. As in Gaia2, a negative offset or limit counts from the end."""

from typing import Annotated

from benchmark.simulation import Arg, ToolError

Offset = Annotated[int, Arg("How many to skip.")]
Limit = Annotated[int, Arg("The most to return.")]

_FAR = 2**62


def page_range(offset: int, limit: int, total: int) -> tuple[int, int]:
    """Where a page starts and stops, to slice by and to report."""
    return offset, max(min(offset + limit, total), -_FAR)


def check_offset(offset: int, total: int, things: str) -> None:
    if not 0 <= offset <= total:
        raise ToolError(
            "validation_error",
            f"The offset {offset} is out of range: there are {total} {things}.",
            details={"field": "offset", "total": total},
            remediation=f"Use an offset from 0 to {total}.",
        )
