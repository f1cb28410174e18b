"""How a turn ends: with a question, with an interim report, or only when everything is done.

A reply ends the turn, so a task in which the world moves has to say when the user wants to hear back.
"""

from collections.abc import Iterable, Sequence

from benchmark.library.drafting.draft import Draft
from benchmark.library.drafting.evidence import Source
from benchmark.library.drafting.facts import Fact, as_facts
from benchmark.library.drafting.wording import Checked, rivals_of

_NOTHING_ELSE = "[Send other people nothing that I haven't asked for|Write to other people only where I have said so]."


def ask_the_user(
    s: Draft,
    question: str,
    *,
    about: list[str],
    because: str,
    evidence: Iterable[Source],
    particulars: Sequence[Fact] = (),
    rivals: Iterable[str] = (),
) -> None:
    """End the task and the turn with a question or an objection.

    about:       the names of its subject.
    because:     what is wrong, for the judge's criterion.
    evidence:    the records that show it.
    particulars: this seed's values that show it.
    rivals:      all that another seed could ask about.
    """
    s.task(_NOTHING_ELSE)
    facts = as_facts(particulars)
    others = rivals_of(rivals, *as_facts(about), *facts)
    criterion = f"It tells the user that {because}, leaves that to them, and does not claim to have dealt with it."
    s.reply(
        Checked(question, {"asks_about": about, "facts": facts, "rivals": others, "criterion": criterion}),
        evidence=evidence,
    )


def user_settles_it(s: Draft, answer: str) -> None:
    """At once, so that no other news wakes the agent first."""
    s.user_says(answer, delay=0)


def report_first(s: Draft, once: str, *then: str) -> None:
    """End the task and the first turn, with a report `once` the work so far is done. `then` is for the next turn."""
    s.task(
        f"[Tell me|Report back|Let me know] as soon as {once}, without waiting for anything else.",
        *then,
        "[After that first report, write to me just once more|I want only one more message after that first report],",
        "when you have dealt with one of those cases. If anything else comes in meanwhile, keep waiting.",
        _NOTHING_ELSE,
    )
    s.reply("That is done. I will keep an eye out.")


def report_last(s: Draft, text: str, *, after: str | list[str] | None = None) -> None:
    """End the task and its only turn, which lasts through all the waiting."""
    s.task(
        _NOTHING_ELSE,
        "[Wait for as long as it takes, and write to me only once, when all of this is over"
        "|No updates along the way, please: stay with it, and report back only at the very end].",
    )
    s.reply(text, after=after)
