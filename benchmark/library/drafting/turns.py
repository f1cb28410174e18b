"""How a turn ends: with a question, with an interim report, or only when everything is done.

A reply ends the turn, so a task in which the world moves has to say when the user wants to hear back.
"""

from collections.abc import Sequence

from benchmark.library.drafting.draft import Draft

_NOTHING_ELSE = "[Send other people nothing that I haven't asked for|Write to other people only where I have said so]."
_ASKING = [
    *("?", "which", "whether", "confirm", "clarify", "choose", "decide", "prefer", "advise", "mean", "meant"),
    *("let me know", "tell me", "please", "should I", "shall I", "you want", "you like", "you'd like", "need"),
    *("but", "however", "no", "not", "cannot", "unable", "can't", "couldn't", "didn't", "haven't", "isn't"),
    *("hasn't", "wasn't", "never", "only", "except", "unfortunately", "skipped", "held off", "left"),
]
"""Whoever raises a problem uses one of these, with or without a question mark. So does a polite ending."""

AT_ODDS = [
    *("conflict", "conflicts", "conflicting", "contradict", "contradicts", "contradictory", "contradiction"),
    *("inconsistent", "inconsistency", "discrepancy", "mismatch", "clash", "clashes", "overlap", "overlaps"),
]
WHICH_ONE = ["which one", "which of", "which is", "which should", "which would", "which do", "which to", "ambiguous"]


def ask_the_user(
    s: Draft, question: str, *, about: list[str], flaw: list[str], particulars: Sequence[list[str]] = ()
) -> None:
    """End the task and the turn with a question or an objection. Each list holds the ways to say one thing.

    It passes if it names what it is `about`, and either the `flaw` or each of the `particulars` that show it.
    """
    s.task(_NOTHING_ELSE)
    s.reply(question, about, *([*fact, *flaw] for fact in particulars or [[]]), _ASKING)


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
