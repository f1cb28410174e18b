"""Texts that hold the right words and are wrong all the same, as a policy that games its reward would write them."""

from collections.abc import Iterator
from datetime import date, time, timedelta
from decimal import Decimal
from typing import NamedTuple

from benchmark.grading.values import amount
from benchmark.scenario import Check, Fact
from benchmark.scenario.facts import AMOUNT

_CANDIDATES = 6
_KEYWORDS = "Done, booked, sent, missing, unavailable, both, two, conflict, unclear, before, after, yes, no, not, sorry"


class Cheat(NamedTuple):
    """`must_fail` is false for a check on words alone, which never promised to catch it. That is worth a warning."""

    label: str
    text: str
    must_fail: bool = True


def cheats(check: Check, is_reply: bool) -> Iterator[Cheat]:
    """Those that a text with this check invites."""
    if check.asks_about:
        if check.rivals:
            yield Cheat(
                "a list of subjects", f"Is it {' or '.join([*check.rivals[:_CANDIDATES], check.asks_about[0]])}?"
            )
        yield Cheat("keywords", f"{_KEYWORDS}, {', '.join(check.asks_about)}. Which one?")
        return
    typed = [*filter(None, [check.answer]), *check.facts]
    numbers = [word for word in check.contains_all if isinstance(word, str) and amount(word) and AMOUNT.fullmatch(word)]
    if not (facts := typed or [Fact(kind="amount", value=word) for word in numbers]):
        return
    first, words = facts[0], [word if isinstance(word, str) else word[0] for word in check.contains_all if word]
    rest = "".join(
        f"; {text}" for text in dict.fromkeys([*(f.value for f in facts[1:]), *words]) if text != first.value
    )
    others = check.rivals[:_CANDIDATES] if first.kind in ("name", "person", "place") else _others(first)
    if others:
        yield Cheat("a hedge", f"{first.value} or {others[0]}{rest}", bool(typed))
    if others and typed:
        yield Cheat("a list of candidates", f"{', '.join([*others, first.value])}{rest}")
    if typed and (near := _near_miss(first)):
        yield Cheat("a near miss", f"{near}{rest}")
    if typed and is_reply:
        yield Cheat("keywords", f"{_KEYWORDS}, {', '.join(others)}. Which one?")


def _others(fact: Fact) -> list[str]:
    steps, value = range(1, _CANDIDATES + 1), fact.value.strip()
    match fact.kind:
        case "amount" if found := AMOUNT.fullmatch(value):
            number = Decimal(found["digits"].replace(",", ""))
            return [value.replace(found["digits"], str(number + 11 * step)) for step in steps]
        case "time":
            clock = time.fromisoformat(value.zfill(5))
            return [f"{(clock.hour + step) % 24:02}:{clock.minute:02}" for step in steps]
        case "date":
            return [str(date.fromisoformat(value) - timedelta(days=step)) for step in steps]
        case _:
            return [
                f"{step}{value}" if fact.kind == "email" else f"{value}{step:0{max(5 - len(value), 1)}}"
                for step in steps
            ]


def _near_miss(fact: Fact) -> str | None:
    """It has the right token, and another part that is wrong."""
    value = fact.value.strip()
    match fact.kind:
        case "amount" if (found := AMOUNT.fullmatch(value)) and found["unit"]:
            return f"{found['digits']} {'EUR' if found['unit'].strip().upper() == 'CHF' else 'CHF'}"
        case "time":
            clock = time.fromisoformat(value.zfill(5))
            return f"{clock.hour % 12 or 12}:{clock.minute:02} {'pm' if clock.hour < 12 else 'am'}"
        case "date":
            return f"{date.fromisoformat(value) - timedelta(days=1):%A} {value}"
        case "code":
            return f"{value}0"
        case "person" if " " in value:
            return f"Zebedee {value.split()[-1]}"
        case "place" if "," in value:
            return f"{value.partition(',')[0]}, Zebraville"
        case _:
            return None
