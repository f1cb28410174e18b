"""Searching with an agent's regular expression, which may be malformed, huge or never finish."""

import re
from collections.abc import Mapping
from math import prod
from time import thread_time

import regex

from benchmark.simulation import ToolError

LONGEST_PATTERN = 2000
CPU_SECONDS = 1.0
_LONGEST_WRITTEN_OUT = 1_000_000
_COUNT = re.compile(r"\{(\d+)")
_GROUP_COUNT = re.compile(r"[)\n]\s*(?:\{(\d+)|\+)")
_SPLIT_COUNT = re.compile(r"\{\d*[\s#]")
_VERBOSE = re.compile(r"\(\?\w*x")


def matching(query: str, texts: Mapping[str, list[str]]) -> list[str]:
    """The keys with a text that the pattern is found in, whatever its case."""
    pattern = _compiled(query)
    # The host's clock only cuts short a search that has run away; it decides no result.
    deadline = thread_time() + CPU_SECONDS

    def is_found(text: str) -> bool:
        # Its time-out counts the whole process's CPU, so other threads must not run meanwhile.
        return pattern.search(text, concurrent=False, timeout=max(deadline - thread_time(), 1e-6)) is not None

    try:
        return [key for key, candidates in texts.items() if any(map(is_found, candidates))]
    except (TimeoutError, MemoryError):
        raise _too_costly() from None


def _compiled(query: str) -> regex.Pattern[str]:
    # Compiling has no time-out, and writes out each counted repeat in full.
    if len(query) > LONGEST_PATTERN or _written_out(query) > _LONGEST_WRITTEN_OUT:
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


def _written_out(query: str) -> int:
    """Its length at most: each repeated group is written once more than it must match, and may hold all the rest."""
    length = len(query) + sum(map(int, _COUNT.findall(query)))
    return length * prod(int(count or 1) + 1 for count in _GROUP_COUNT.findall(query))


def _too_costly() -> ToolError:
    return ToolError(
        "validation_error",
        f"The query is too costly: it may have {LONGEST_PATTERN:,} characters, and run for {CPU_SECONDS:g} s.",
        details={"field": "query"},
        remediation="Use a shorter pattern with no repeat inside a repeat, or use search for plain text.",
    )
