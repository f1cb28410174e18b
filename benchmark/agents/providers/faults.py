"""What a server's refusal means. Servers agree on neither status nor wording, so both are read."""

import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime

import orjson

from benchmark.agents.errors import BadKey, ContextOverflow, ModelError, Rejected

_LONGEST_MESSAGE = 600

_OVERFLOW = re.compile(
    r"context_length_exceeded|exceed_context_size|maximum context length|maximum (model|prompt) length"
    r"|(prompt|input) is too long|exceeds? (the )?(available |model's |maximum )*context (size|window|limit|length)"
    r"|longer than the model's context length|input token count.{0,40}exceeds|input tokens exceed"
    r"|reduce the length of the messages|context (size|window|length) (has been |was |is )?exceeded",
    re.I,
)
_BAD_KEY = re.compile(r"insufficient_quota|credit balance is too low|api key not valid|api_key_invalid", re.I)
_FILTERED = re.compile(r"moderation|flagged|content[_ ](policy|filter)", re.I)
_UNPARSED = re.compile(r"tool_use_failed|failed to parse (tool call|input at pos)|error parsing tool call", re.I)
_WAIT_IN_WORDS = re.compile(
    r"(?:try again|retry) (?:in|after) (?:(\d{1,4})m(?=\d))?(\d{1,6}(?:\.\d+)?) ?(ms|millisec|min|s)", re.I
)
_SECONDS = {"ms": 0.001, "millisec": 0.001, "min": 60, "s": 1}


class TransportFault(ModelError):
    """The same request may well work next time. `wait` is how long the server asked us to leave it."""

    def __init__(self, message: str, status: int | None = None, wait: float | None = None) -> None:
        super().__init__(message, status)
        self.wait = wait


class UnparsedCall(ModelError):
    """The model did answer, with a call that its own server could not read. Asking again would flatter it."""


def refusal(status: int, body: str, headers: Mapping[str, str]) -> ModelError:
    said = f"HTTP {status}: {_message_in(body)}"
    if status in (401, 402) or _BAD_KEY.search(body) or (status == 403 and not _FILTERED.search(body)):
        return BadKey(f"The server refused the key ({said})", status)
    if status != 429 and _OVERFLOW.search(body):
        return ContextOverflow(said, status)
    if _UNPARSED.search(body):
        return UnparsedCall(body, status)
    if status in (408, 409, 425, 429) or (status >= 500 and status != 501):
        return TransportFault(said, status, _wait_asked(headers, body))
    return Rejected(f"The server rejected the request ({said})", status)


def _message_in(body: str) -> str:
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        parsed = orjson.loads(body)
        parsed = parsed[0] if isinstance(parsed, list) else parsed
        error = parsed.get("error", parsed)
        body = error if isinstance(error, str) else str(error["message"])
    return " ".join(body[:_LONGEST_MESSAGE].split()) or "no message"


def _wait_asked(headers: Mapping[str, str], body: str) -> float | None:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        if re.fullmatch(r"\d{1,12}(\.\d+)?", given := headers.get(name, "").strip()):
            return float(given) * unit
    with suppress(ValueError):
        return max(parsedate_to_datetime(headers.get("retry-after", "")).timestamp() - time.time(), 0)
    if found := _WAIT_IN_WORDS.search(body):
        return 60 * int(found[1] or 0) + float(found[2]) * _SECONDS[found[3].lower()]
    return None
