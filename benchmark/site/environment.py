"""Reads environment variables for the settings. An empty one counts as unset, and a bad one is named."""

import math
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import TypeVar
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

Number = TypeVar("Number", int, float)


def text(name: str) -> str:
    return os.environ.get(name, "").strip()


def folder(name: str, default: Path) -> Path:
    try:
        return Path(text(name) or default).expanduser().resolve()
    except RuntimeError as error:
        raise ImproperlyConfigured(f"{name} must name a folder. {error}") from None


def number(name: str, default: Number) -> Number:
    """Above zero, and of the default's type."""
    with suppress(ValueError, OverflowError):
        if math.isfinite(found := type(default)(text(name) or default)) and found > 0:
            return found
    kind = "whole number" if isinstance(default, int) else "number"
    raise ImproperlyConfigured(f"{name} must be a {kind} above 0, not {text(name)!r}.")


def choice(name: str, default: str, *others: str) -> str:
    if (found := text(name).upper() or default) not in (default, *others):
        raise ImproperlyConfigured(f"{name} must be {', '.join(others)} or {default}, not {text(name)!r}.")
    return found


def url(name: str, pattern: str, example: str) -> str:
    """Empty if it is unset. The message leaves the value out, because it may hold a password."""
    given = text(name)
    with suppress(ValueError):
        if not given or (re.fullmatch(pattern, given) and ("," in given or urlsplit(given).port != 0)):
            return given
    advice = " In a password, write / as %2F, ? as %3F and # as %23." if "@" in example or "@" in given else ""
    raise ImproperlyConfigured(f"{name} must look like {example}.{advice}")
