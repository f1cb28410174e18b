"""Proposes checks on free text that need no judge."""

import re
from collections.abc import Mapping

from benchmark.grading.values import mentions
from benchmark.scenario import Check
from benchmark.simulation import Json, Tool
from benchmark.simulation.plain import strings

IGNORED = Check(compare="ignored")

_WORD = re.compile(r"\d+(?:[:.,]\d+)*(?!\w)|\w+")
_WORDS_PROPOSED = 2
_SHORT_ANSWER = 3
_COMMON = re.compile(
    r"about|after|again|also|before|could|dear|does|from|have|hello|here|into|just|know|like|please|should|thanks?|that"
    r"|their|them|then|there|they|this|what|when|where|whether|which|will|with|would|your|.{1,3}"
)


def text_checks(tool: Tool, args: Mapping[str, Json], told: str) -> dict[str, Check]:
    """A text that the agent was given must be there whole. Else the longest must have words that it was given."""
    texts = {
        name: value
        for name, value in args.items()
        if isinstance(value, str) and value.strip() and name in tool.arguments
        if tool.arguments[name].compare == "judged" and not value.startswith("{{")
    }
    # Whom it is for is checked already, and a greeting is no duty.
    targets = " ".join(strings([value for name, value in args.items() if name not in texts]))
    checks = {}
    for name, text in texts.items():
        shared = [word for word in _telling(text) if mentions(told, word) and not mentions(targets, word)]
        is_main = text == max(texts.values(), key=len)
        words = [text] if mentions(told, text) else shared[:_WORDS_PROPOSED] if is_main else []
        checks[name] = Check(contains_all=list(words)) if words else IGNORED
    return checks


def answer_check(reply: str, told: str) -> Check:
    """For a reply that is all that the agent does: it must have what the agent found out."""
    if 0 < len(reply.split()) <= _SHORT_ANSWER:
        return Check(contains_all=[reply.strip().rstrip(".")])
    new = [word for word in _telling(reply) if not mentions(told, word)]
    facts = [word for word in new if word[0].isdigit() or (word[0].isupper() and not reply.startswith(word))]
    return Check(contains_all=list(facts[:_WORDS_PROPOSED] or new[:1] or _telling(reply)[:1]))


def _telling(text: str) -> list[str]:
    """Numbers first, then the longest words."""
    words = [
        word for word in dict.fromkeys(_WORD.findall(text)) if word[0].isdigit() or not _COMMON.fullmatch(word.lower())
    ]
    return sorted(words, key=lambda word: (not word[0].isdigit(), -len(word)))
