"""Single values as the text of an input, and back. A unit is a duration's seconds, or a time's UTC offset."""

import re
from datetime import date, datetime
from zoneinfo import ZoneInfo

import orjson

from benchmark.scenario.placeholders import MISSING
from benchmark.simulation import Json

UNITS = {"1": "seconds", "60": "minutes", "3600": "hours", "86400": "days"}
NO_OFFSET = "none"

_MOMENT = re.compile(r"(\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d:\d\d)?", re.ASCII)
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", re.ASCII)
_UNREADABLE = (ValueError, OverflowError, OSError)


def as_typed(text: str) -> str:
    """Browsers change line ends and NUL on the way to an input and back."""
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\x00", "\ufffd")


def to_text(kind: str, value: Json, zone: ZoneInfo) -> tuple[str, str] | None:
    """The text and its unit, or None if this kind of input cannot show the value."""
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    try:
        match kind:
            case "text" | "choice" | "placeholder" | "number" | "lines" if isinstance(value, str):
                return as_typed(value), ""
            case "lines" if isinstance(value, list) and _lines(text := "\n".join(map(str, value))) == value:
                return as_typed(text), ""
            case "boolean" if isinstance(value, bool):
                return str(value).lower(), ""
            case "number" | "choice" if is_number:
                return repr(value).removesuffix(".0"), ""
            case "duration" if is_number:
                unit = next((unit for unit in reversed(UNITS) if value and value % int(unit) == 0), "1")
                return repr(value / int(unit)).removesuffix(".0"), unit
            case "duration" if isinstance(value, str):
                return as_typed(value), "1"
            case "timestamp" if is_number:
                return _for_input(datetime.fromtimestamp(value, zone)), ""
            case "date" if isinstance(value, str):
                return date.fromisoformat(value).isoformat(), ""
            case "datetime" | "local" | "rfc3339" if isinstance(value, str) and (found := _MOMENT.fullmatch(value)):
                moment, offset = datetime.fromisoformat(found[1]), found[2]
                if kind == "rfc3339":
                    return _for_input(moment), "" if offset == _offset(moment, zone) else offset or NO_OFFSET
                return _for_input(datetime.fromisoformat(value).astimezone(zone) if offset else moment), ""
    except _UNREADABLE:
        pass
    return None


def from_text(kind: str, text: str, unit: str, zone: ZoneInfo) -> Json:
    """MISSING for a blank. What cannot be read stays text, for validation to name."""
    if not (text if kind in ("text", "choice") else text.strip()):
        return MISSING
    try:
        match kind:
            case "boolean":
                return text == "true"
            case "lines":
                return _lines(text)
            case "number":
                return _number(text)
            case "duration":
                return _number(repr(round(_number(text) * (int(unit) if unit in UNITS else 1), 6)).removesuffix(".0"))
            case "timestamp":
                return datetime.fromisoformat(text).replace(tzinfo=zone).timestamp()
            case "datetime":
                return datetime.fromisoformat(text).isoformat(" ", "seconds")
            case "local" | "rfc3339":
                moment = datetime.fromisoformat(text).replace(tzinfo=None)
                offset = "" if kind == "local" or unit == NO_OFFSET else unit or _offset(moment, zone)
                return moment.isoformat(timespec="seconds") + offset
    except _UNREADABLE:
        pass
    return text


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


def _number(text: str) -> Json:
    if not _NUMBER.fullmatch(text := text.strip()):
        raise ValueError(text)
    # By way of JSON, which has no infinity and no integer past 64 bits.
    return orjson.loads(repr(int(text) if text.lstrip("+-").isdecimal() else float(text)))


def _for_input(moment: datetime) -> str:
    return moment.replace(tzinfo=None).isoformat(timespec="seconds" if moment.second else "minutes")


def _offset(moment: datetime, zone: ZoneInfo) -> str:
    return moment.replace(tzinfo=zone).isoformat(timespec="seconds")[19:]
