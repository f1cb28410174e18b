"""Free text in the reference, with checks that any sensible wording passes and that need no judge."""

from collections.abc import Iterable
from dataclasses import dataclass

from benchmark.library.drafting.facts import Fact, as_facts
from benchmark.simulation import Json

SAYS_THE_SAME = "It tells the reader what the expected text does, and adds no request or promise of its own."


@dataclass(frozen=True)
class Checked:
    """An argument of a reference write, with its check."""

    value: Json
    check: Json


def saying(
    text: str,
    *facts: Fact,
    allowed: Iterable[Fact] = (),
    rivals: Iterable[str] = (),
    topic: Iterable[str] = (),
    closed: bool = False,
    means: str = SAYS_THE_SAME,
) -> Checked:
    """The reference says `text`. Any text passes that states the facts, and no other value of their kinds.

    allowed: other true values, which it may state too.
    rivals:  the other candidates for a name. Those among the facts and the allowed values are left out.
    topic:   words of which it needs one, unless a judge accepts its wording.
    closed:  with no facts and no topic, it still may not make up an amount, a code, a date or a time.
    means:   the criterion for a judge.
    """
    stated, true = as_facts(facts), as_facts(allowed)
    check = {"facts": stated, "allowed": true, "rivals": rivals_of(rivals, *stated, *true), "topic": list(topic)}
    return Checked(text, {**check, "closed": closed, "criterion": means})


def rivals_of(candidates: Iterable[str], *right: Json) -> list[str]:
    """In the order of the alphabet, which does not give the answer away, and without what names a right value."""
    names = {
        name.casefold() for fact in right for name in (fact["value"], *fact["value"].split(), *fact.get("also", ()))
    }
    return sorted({name for name in candidates if name.casefold() not in names})


def titled(text: str, part: str | None = None) -> Checked:
    """A title, a subject or a place. Any passes that holds the whole of it, or else `part`."""
    return Checked(text, {"contains_all": [part or text]})


def anything(value: Json = None) -> Checked:
    """The reference gives this value, and an agent may give any."""
    return Checked(value, {"compare": "ignored"})


def either(*values: Json) -> Checked:
    """The reference gives the first, and an agent may give any of them."""
    return Checked(values[0], {"one_of": list(values)})
