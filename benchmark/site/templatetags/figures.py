"""Filters that write figures for people. An unknown value is a dash, and a small one is never rounded to zero."""

import json
from collections.abc import Callable
from datetime import datetime, timedelta
from decimal import Decimal
from functools import wraps
from typing import Any

from django import template
from django.utils import timezone
from django.utils.timesince import timesince

register = template.Library()

UNKNOWN = "—"


def figure(write: Callable[..., str]) -> Callable[..., str]:
    @wraps(write)
    def filter_(value: Any, *arguments: Any) -> str:
        is_nan = value != value
        return UNKNOWN if value is None or value == "" or is_nan else write(value, *arguments)

    register.filter(write.__name__, filter_)
    return filter_


def rounded(value: float | Decimal, places: int) -> Decimal:
    """The same for a value however it was added up: the last bits of a float never decide a tie."""
    return Decimal(f"{Decimal(f'{value:.13g}' if isinstance(value, float) else value):.{places}f}")


@figure
def known(value: object) -> str:
    return str(value)


@figure
def number(value: float | Decimal, places: int = 0) -> str:
    smallest = 10**-places
    if value > 0 and rounded(value, places) == 0:
        return f"<{smallest:.{places}f}"
    return f"{rounded(value, places):z,f}"


@figure
def percent(share: float, places: int = 0) -> str:
    """A share between 0 and 1. Only all of something is 100%."""
    almost_all = 100 - 10**-places
    if share < 1 and rounded(share * 100, places) == 100:
        return f">{almost_all:.{places}f}%"
    return f"{number(share * 100, places)}%"


@figure
def money(amount: float | Decimal) -> str:
    dollars = float(amount)
    if 0 < dollars < 0.0001:
        return "<$0.0001"
    places = 4 if 0 < abs(dollars) < 0.1 else 2
    return f"{'-' if dollars < 0 else ''}${rounded(abs(dollars), places):,f}"


@figure
def duration(span: float | timedelta) -> str:
    """Seconds or a timedelta, in its two largest units."""
    seconds = span.total_seconds() if isinstance(span, timedelta) else float(span)
    if seconds < 0:
        return f"-{duration(-seconds)}"
    if 0 < seconds < 0.9995:
        return f"{number(seconds * 1000)} ms"
    if seconds < 59.95:
        return f"{float(rounded(seconds, 1)):g} s"
    minutes, whole_seconds = divmod(round(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    days, hours = divmod(hours, 24)
    units = [(days, "d"), (hours, "h"), (minutes, "min"), (whole_seconds, "s")]
    largest = next(index for index, (count, _) in enumerate(units) if count)
    return " ".join(f"{count} {unit}" for count, unit in units[largest : largest + 2] if count)


@figure
def ago(moment: datetime) -> str:
    return "just now" if timezone.now() - moment < timedelta(minutes=1) else f"{timesince(moment, depth=1)} ago"


@register.filter
def words(name: str) -> str:
    return name.replace("_", " ")


@register.filter
def pretty_json(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False, default=str)
