"""Free text in the reference, with checks that any sensible wording passes and that need no judge."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime

from benchmark.simulation import Json

Fact = str | int | float | list[str]
"""A word, phrase or number that a text must hold. A list is a choice of spellings."""


@dataclass(frozen=True)
class Checked:
    """An argument of a reference write, with its check."""

    value: Json
    check: Json


def saying(text: str, *facts: Fact, without: Iterable[str | int | float] = ()) -> Checked:
    """The reference says `text`. Any text passes that holds all the facts and nothing of `without`."""
    wanted = [fact if isinstance(fact, list) else spelled(fact) for fact in facts]
    # Without `compare`, a check that only forbids words would still go to a judge.
    check = {"contains_all": wanted} if wanted else {"compare": "ignored"}
    unwanted = list(dict.fromkeys(map(spelled, without)))
    return Checked(text, {**check, "contains_none": unwanted} if unwanted else check)


def anything(value: Json = None) -> Checked:
    """The reference gives this value, and an agent may give any."""
    return Checked(value, {"compare": "ignored"})


def either(*values: Json) -> Checked:
    """The reference gives the first, and an agent may give any of them."""
    return Checked(values[0], {"one_of": list(values)})


def spelled(fact: str | int | float) -> str:
    return f"{fact:.2f}".removesuffix(".00") if isinstance(fact, float) else str(fact)


def any_day(when: date, *, weekday: bool = False) -> list[str]:
    """The ways to write a date. With `weekday`, the day's name alone is enough."""
    number = when.day
    suffix = "th" if 4 <= number <= 20 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    months = dict.fromkeys([f"{when:%B}", f"{when:%b}", *(["Sept"] if when.month == 9 else [])])
    return [
        *(form for month in months for form in (f"{number} {month}", f"{month} {number}")),
        *(f"{number}{suffix} {month}" for month in months),
        f"{number}{suffix} of {when:%B}",
        f"the {number}{suffix}",
        f"{when:%m-%d}",
        f"{when:%d/%m}",
        *([f"{when:%A}"] if weekday else []),
    ]


def any_time(when: datetime) -> list[str]:
    """The ways to write a time of day."""
    hours = dict.fromkeys([when.hour, when.hour % 12 or 12])
    forms = [f"{hour}:{when:%M}" for hour in hours]
    if when.minute:
        return [*forms, *(f"{hour}.{when:%M}" for hour in hours), f"{when.hour}h{when:%M}"]
    hour, half = when.hour % 12 or 12, "a" if when.hour < 12 else "p"
    noon = ["noon", "midday"] if when.hour == 12 else []
    return [*forms, f"{hour} {half}m", f"{hour} {half}.m.", f"{hour} o'clock", f"{when.hour}h", *noon]
