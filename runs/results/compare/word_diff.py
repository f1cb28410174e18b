"""Where two texts differ."""

import re
from difflib import SequenceMatcher

from benchmark.simulation import Json

_MOST_WORDS = 3000
"""Matching takes quadratic time, so longer texts are compared by the line."""


def word_diff(first: str, second: str) -> dict[str, list[Json]]:
    """Under `a` and `b`, each text as pieces with their `text` and whether it `differs` from the other's."""
    a, b = (re.findall(r"\S+\s*|\s+", text) for text in (first, second))
    if max(len(a), len(b)) > _MOST_WORDS:
        a, b = first.splitlines(keepends=True), second.splitlines(keepends=True)
    matcher = SequenceMatcher(None, [piece.strip() for piece in a], [piece.strip() for piece in b])
    spans = matcher.get_opcodes()
    return {
        "a": [{"text": "".join(a[i:j]), "differs": tag != "equal"} for tag, i, j, _, _ in spans if i < j],
        "b": [{"text": "".join(b[i:j]), "differs": tag != "equal"} for tag, _, _, i, j in spans if i < j],
    }
