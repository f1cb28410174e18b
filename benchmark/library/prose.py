"""Dates, amounts and lists as people write them in a sentence."""

from collections.abc import Iterable
from datetime import date, datetime


def day(when: date) -> str:
    """Such as "Friday 6 March"."""
    return f"{when:%A} {when.day} {when:%B}"


def clock(when: datetime) -> str:
    return f"{when:%H:%M}"


def money(amount: float) -> str:
    return f"${amount:,.2f}".removesuffix(".00")


def listed(items: Iterable[str], last: str = "and") -> str:
    *others, final = items
    return f"{', '.join(others)} {last} {final}" if others else final
