"""RFC 3339 times, dates and IANA zones.

A *moment* is the text that a record stores: a date, or a time with its offset. An *instant* is Unix seconds.
"""

import re
from contextlib import suppress
from datetime import UTC, date, datetime
from functools import lru_cache
from zoneinfo import ZoneInfo

from benchmark.apps.calendar_api.errors import invalid, malformed

DAY = 86_400
YEARS = range(1900, 3000)
STORED_YEARS = range(1899, 4500)
"""A series runs on past YEARS, and an occurrence of it is stored once it is changed."""
EARLIEST = int(datetime(YEARS.start - 1, 1, 1, tzinfo=UTC).timestamp())
LATEST = int(datetime(5000, 1, 1, tzinfo=UTC).timestamp())

_DATE = re.compile(r"\d{4}-\d\d-\d\d", re.ASCII)
# Some zones' early offsets have seconds.
_TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d(:[0-5]\d){1,2})?", re.ASCII | re.IGNORECASE)
_ZONE = re.compile(r"[A-Z][\w+-]{0,30}(/[A-Z][\w+-]{0,30}){0,2}", re.ASCII)
_EXAMPLE = "2027-03-01T10:00:00-05:00"


def read_zone(field: str, name: str) -> str:
    if _ZONE.fullmatch(name):
        with suppress(KeyError, ValueError, OSError):
            return ZoneInfo(name).key
    raise malformed(field, name, "the name of an IANA time zone", "America/New_York")


def read_date(field: str, text: str, years: range = YEARS) -> str:
    if _DATE.fullmatch(text):
        with suppress(ValueError):
            _check_year(field, date.fromisoformat(text), years)
            return text
    raise malformed(field, text, "a real date as YYYY-MM-DD", "2027-03-01")


def read_time(field: str, text: str, zone: str | None, years: range = YEARS) -> str:
    """A moment with the wall clock as it was sent. `zone` gives the offset if the text has none."""
    moment = _parse(field, text)
    _check_year(field, moment, years)
    if moment.tzinfo is not None:
        return _written(moment)
    if zone is None:
        raise malformed(field, text, "a time with a UTC offset, unless timeZone is given beside it", _EXAMPLE)
    return written(int(moment.replace(tzinfo=ZoneInfo(zone)).timestamp()), zone)


def read_instant(field: str, text: str) -> int:
    moment = _parse(field, text)
    if moment.tzinfo is None:
        raise malformed(field, text, "an RFC 3339 time that ends in a UTC offset or Z", _EXAMPLE)
    return int(moment.timestamp())


def read_window(time_min: str | None, time_max: str | None) -> tuple[int, int]:
    low = None if time_min is None else read_instant("timeMin", time_min)
    high = None if time_max is None else read_instant("timeMax", time_max)
    if low is not None and high is not None and high <= low:
        raise invalid("timeMax", "it must be later than timeMin", "timeRangeEmpty")
    return EARLIEST if low is None else clamped(low), LATEST if high is None else clamped(high)


def clamped(at: int) -> int:
    return min(max(at, EARLIEST), LATEST)


def is_date(moment: str) -> bool:
    return len(moment) == len("2027-03-01")


@lru_cache(maxsize=1 << 15)
def instant(moment: str, zone: str = "UTC") -> int:
    """A date begins at midnight in `zone`."""
    parsed = datetime.fromisoformat(moment)
    return int((parsed if parsed.tzinfo else parsed.replace(tzinfo=ZoneInfo(zone))).timestamp())


@lru_cache(maxsize=1 << 15)
def written(at: int, zone: str) -> str:
    return _written(datetime.fromtimestamp(at, ZoneInfo(zone)))


@lru_cache(maxsize=1 << 12)
def stamp(at: float) -> str:
    """As `created` and `updated` are shown."""
    return datetime.fromtimestamp(at + 0.0005, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def _written(moment: datetime) -> str:
    return moment.isoformat().replace("+00:00", "Z")


def _parse(field: str, text: str) -> datetime:
    if _TIME.fullmatch(text):
        with suppress(ValueError):
            return datetime.fromisoformat(text.upper()).replace(microsecond=0)
    raise malformed(field, text, "an RFC 3339 date and time, with seconds", _EXAMPLE)


def _check_year(field: str, day: date, years: range) -> None:
    if day.year not in years:
        raise invalid(field, f"the year must be from {years[0]} to {years[-1]}")
