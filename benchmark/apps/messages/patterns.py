"""Searching with an agent's regular expression, which may be malformed, huge or never finish."""

import re
from collections.abc import Mapping
from math import prod
from time import process_time

import regex

from benchmark.simulation import ToolError

_LONGEST = 2000
_MOST_COPIES = 100_000
_SECONDS = 1.0
_COUNTED_REPEAT = re.compile(r"\{(\d+)")
_SPLIT_COUNT = re.compile(r"\{\d*[\s#]")
_VERBOSE = re.compile(r"\(\?\w*x")


def matching(query: str, texts: Mapping[str, list[str]]) -> list[str]:
    """The keys with a text that the pattern is found in, whatever its case."""
    pattern = _compiled(query)
    # The host's clock only cuts short a search that has run away; it decides no result.
    deadline = process_time() + _SECONDS

    def is_found(text: str) -> bool:
        return pattern.search(text, timeout=max(deadline - process_time(), 1e-6)) is not None

    try:
        return [key for key, candidates in texts.items() if any(map(is_found, candidates))]
    except (TimeoutError, MemoryError):
        raise _too_costly() from None


def _compiled(query: str) -> regex.Pattern[str]:
    # Compiling has no time-out, and writes out each counted repeat in full.
    if len(query) > _LONGEST or prod(int(count) or 1 for count in _COUNTED_REPEAT.findall(query)) > _MOST_COPIES:
        raise _too_costly()
    if _VERBOSE.search(query) and _SPLIT_COUNT.search(query):  # Spaces and comments would hide a count from us.
        raise _too_costly()
    try:
        re.compile(query)  # Python's own syntax decides what is valid, as in Gaia2; `regex` accepts more.
        return regex.compile(query, regex.IGNORECASE, cache_pattern=False)
    except (re.error, regex.error, RecursionError, OverflowError, ValueError) as error:
        raise ToolError(
            "format_error",
            f"The query is not a regular expression: {error}.",
            details={"field": "query"},
            remediation="Put a backslash before special characters, or use search for plain text.",
        ) from None


def _too_costly() -> ToolError:
    return ToolError(
        "validation_error",
        "The regular expression takes too long to search with.",
        details={"field": "query"},
        remediation="Use a shorter pattern with no repeat inside a repeat, or use search for plain text.",
    )
