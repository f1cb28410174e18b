"""What a server's refusal means. Servers agree on neither status nor wording, so both are read."""

import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime

import orjson

from benchmark.agents.errors import BadKey, ContextOverflow, ModelError, Rejected, Unavailable
from benchmark.simulation import Json
from benchmark.simulation.step import Stop

_LONGEST_MESSAGE = 600
_LONGEST_READ = 20_000

_OVERFLOW = re.compile(
    r"context_length_exceeded|exceed_context_size|maximum context length|maximum (model|prompt) length"
    r"|(prompt|input) (is )?too long|exceed(s|ed)? (the )?(available |model's |max |maximum )*context"
    r"|longer than (the )?(model's |maximum )*context length|input token count.{0,40}exceeds|input tokens exceed"
    r"|reduce the length of the messages|context (size|window|length) (has been |was |is )?exceeded"
    r"|prompt exceeds max length|exceeds the maximum (allowed (input )?length|number of tokens)|request_too_large"
    r"|configured context size is|too (long|large) for (this |the )?model|no user query found in messages"
    r"|exceeded model token limit|range of input length|(larger|greater) than the (max )?context (size|length)"
    r"|`inputs` (tokens .{0,40}must be|must have less than)|context the overflows",
    re.I,
)
_NO_CREDIT = re.compile(
    r"insufficient[_ ](quota|balance|credits?|funds)|credit balance is too low|specified (workspace )?api usage limits"
    r"|(spend(ing)?|billing|budget|monthly)[_ ](hard[_ ])?(limit|cap)|budget (has been )?exceeded|budget_exceeded"
    r"|billing_(error|not_active)|out of credits|key limit exceeded",
    re.I,
)
_BAD_KEY = re.compile(r"api key (not valid|expired)|api_key_invalid|invalid[_ ]api[_ ]key|authentication_error", re.I)
_NO_MODEL = re.compile(
    r"model_not_found|model_decommissioned|DeploymentNotFound|(unknown|invalid|no such) model|not a valid model"
    r"|model.{0,120}(does not exist|not found|not exist|(has been|was) (decommissioned|deprecated|retired))",
    re.I,
)
_FILTERED = re.compile(
    r"moderation|flagged|content[_ ](management )?(policy|filter)|bio_policy|policy_violation|data_inspection_failed"
    r"|content exists risk",
    re.I,
)
_UNPARSED = re.compile(
    r"tool_use_failed|failed to parse (tool call|input at pos)|error parsing tool call|HarmonyError"
    r"|unexpected tokens? (remaining in message header|\d+ while expecting)|does not match the expected.{0,30}format",
    re.I,
)
_BUSY = re.compile(r"overloaded|loading model|server (is )?busy|queue is full|no slot available|at capacity", re.I)
_NEVER_FITS = re.compile(r"request too large", re.I)
_STATUS_OF_TYPE = {
    "invalid_request_error": 400,
    "invalid_prompt": 400,
    "rate_limit_error": 429,
    "rate_limit_exceeded": 429,
    "overloaded_error": 529,
}
_WEB_PAGE, _TITLE = re.compile(r"\s*<(!doctype html|html)", re.I), re.compile(r"<title>([^<]+)</title>", re.I)
_WAIT_IN_WORDS = re.compile(
    r"(?:try again|retry) (?:in|after) (?:(\d{1,4})m(?=\d))?(\d{1,6}(?:\.\d+)?) ?(ms|millisec|min|s)", re.I
)
_SECONDS = {"ms": 0.001, "millisec": 0.001, "min": 60, "s": 1}


class TransportFault(ModelError):
    """The same request may well work next time. `wait` is how long the server asked us to leave it."""

    def __init__(self, message: str, status: int | None = None, wait: float | None = None) -> None:
        super().__init__(message, status)
        self.wait = wait


class Busy(TransportFault):
    """The server works, and asks for fewer requests."""


class NoConnection(TransportFault):
    """Nothing answers at the address."""


class TimedOut(TransportFault):
    """The reply did not come in time, perhaps because the request stood in a queue."""


class Withheld(ModelError):
    """The server kept the reply back, for the reason in `stop`. Asking again would flatter the model."""

    def __init__(self, message: str, status: int, stop: Stop) -> None:
        super().__init__(message, status)
        self.stop = stop


def refusal(status: int, body: str, headers: Mapping[str, str]) -> ModelError:
    """The error that a response stands for. The key must be gone from `body` already."""
    said, body = f"HTTP {status}: {_message_in(body)}", body[:_LONGEST_READ]
    # These come first because they quote what the model wrote, which may hold any of the other words.
    if _UNPARSED.search(body):
        return Withheld(body, status, "unparsed_call")
    if status == 402 or _NO_CREDIT.search(body):
        return Unavailable(f"The account is out of credit or at its spend limit ({said})", status)
    if status in (400, 403, 451, 502) and _FILTERED.search(body):
        return Withheld(said, status, "filtered")
    if status in (401, 403) or _BAD_KEY.search(body):
        return BadKey(f"The server refused the key ({said})", status)
    if status == 429 and not _NEVER_FITS.search(body):
        return Busy(said, status, _wait_asked(headers, body))
    if status != 429 and _OVERFLOW.search(body):
        return ContextOverflow(said, status)
    if status < 500 and _NO_MODEL.search(body):
        return Unavailable(f"The server does not have this model ({said})", status, "agent")
    if status == 529 or (status >= 500 and _BUSY.search(body)):
        return Busy(said, status, _wait_asked(headers, body))
    if status in (408, 409, 425) or (status >= 500 and status != 501):
        return TransportFault(said, status, _wait_asked(headers, body))
    return Rejected(f"The server rejected the request ({said})", status)


def error_in(document: Json) -> ModelError | None:
    """The error in a document or an event that came with the status 200, if it has one."""
    if not isinstance(document, dict):
        return None
    is_flat = "error" in (document.get("type"), document.get("object"))
    if not (error := document.get("error") or (is_flat and document)):
        return None
    details = error if isinstance(error, dict) else {"message": error}
    status = details.get("code")
    if not (isinstance(status, int) and 400 <= status < 600):
        status = _STATUS_OF_TYPE.get(str(status)) or _STATUS_OF_TYPE.get(str(details.get("type")), 502)
    return refusal(status, orjson.dumps({"error": details}).decode(), {})


def _message_in(body: str) -> str:
    if _WEB_PAGE.match(body):
        title = _TITLE.search(body[:_LONGEST_READ])
        body = f"a web page{f' called “{title[1].strip()}”' if title else ''}, and no answer of an API"
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        parsed = orjson.loads(body)
        parsed = parsed[0] if isinstance(parsed, list) else parsed
        error = parsed.get("error", parsed)
        body = error if isinstance(error, str) else str(error["message"])
        # A gateway's own message says little, and some messages leave the field's name out.
        if isinstance(error, dict) and (more := (error.get("metadata") or {}).get("raw") or error.get("param")):
            body += "" if str(more) in body else f" ({more})"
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
