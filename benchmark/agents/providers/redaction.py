"""Takes a key out of what a server sent, however the server spelled it."""

import re
from functools import lru_cache

from benchmark.simulation import Json

REDACTED = "[key]"
SHORTEST_SECRET = 16
"""Shorter keys are stand-ins such as `ollama`, which a model may have reason to say."""


def redacted(value: Json, key: str) -> Json:
    """The same text or JSON, with `[key]` wherever the key stood."""
    if isinstance(value, str):
        return _spellings(key).sub(REDACTED, value)
    if isinstance(value, list):
        return [redacted(item, key) for item in value]
    if isinstance(value, dict):
        return {redacted(name, key): redacted(item, key) for name, item in value.items()}
    return value


@lru_cache(maxsize=64)
def _spellings(key: str) -> re.Pattern[str]:
    """Decoding is not enough, since a message may quote other JSON, an address or a page, each with its escapes."""

    def spelled(character: str) -> str:
        code = ord(character)
        escaped = rf"(?i:\\{{1,8}}u{code:04x}|%{code:02x}|&#x{code:x};|&#{code};)"
        backslashes = "" if character.isalnum() else r"\\{0,8}"
        return f"(?:{backslashes}{re.escape(character)}|{escaped})"

    return re.compile("".join(map(spelled, key)))
