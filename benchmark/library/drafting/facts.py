"""Typed values for the checks on free text, and the names that families draw from."""

from collections.abc import Iterable
from datetime import date, datetime

from benchmark.library import prose
from benchmark.library.worlds.personal.vocabulary import words
from benchmark.simulation import Json

Fact = str | datetime | dict[str, Json]
"""A text stands for a name, and a datetime for its time of day."""


def as_facts(facts: Iterable[Fact]) -> list[dict[str, Json]]:
    """As a scenario document has them."""
    return [
        _fact("name", fact)
        if isinstance(fact, str)
        else _fact("time", prose.clock(fact))
        if isinstance(fact, datetime)
        else fact
        for fact in facts
    ]


def amount(dollars: float) -> Fact:
    """An amount of dollars."""
    return _fact("amount", prose.money(dollars))


def code(characters: str | int) -> Fact:
    """A code or an id."""
    return _fact("code", str(characters))


def day(when: date, *, or_weekday: bool = False) -> Fact:
    """A date. With `or_weekday`, the day's name alone is enough."""
    return _fact("date", f"{when:%Y-%m-%d}", *([f"{when:%A}", f"{when:%a}"] if or_weekday else []))


def time_not_in(when: datetime, *zones: str) -> Fact:
    """A time of day that must not be said to be in one of these zones."""
    return {**_fact("time", prose.clock(when)), "wrong_zones": list(zones)}


def email(address: object) -> Fact:
    """An e-mail address."""
    return _fact("email", str(address))


def person(full_name: str, *also: str) -> Fact:
    """Somebody who goes by their full name, their last name, or any of `also`."""
    return _fact("person", full_name, *also)


def place(address: object) -> Fact:
    """A street address, whose town may be left out."""
    return _fact("place", str(address))


def building(name: str) -> Fact:
    """A flat's name, whose first word is enough."""
    return _fact("name", name, name.split()[0])


def every(kind: str) -> list[str]:
    """All that a seed can draw: `first` or `last` names, or an entry of the town's vocabulary such as `brands`."""
    lists = {"first": ("Female", "Male"), "last": ("last",)}
    if kind not in lists:
        return list(words("town")[kind])
    return [name for origin in words("people")["origins"] for key in lists[kind] for name in origin[key]]


def _fact(kind: str, value: str, *also: str) -> dict[str, Json]:
    return {"kind": kind, "value": value, "also": list(also)}
