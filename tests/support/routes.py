"""The routes of the URLconf, for tests that must not miss one."""

import itertools
import uuid
from contextlib import suppress

import pytest
from django.urls import Resolver404, URLResolver, get_resolver, resolve
from django.utils.regex_helper import normalize

SAMPLE_ARGUMENTS = ["987654", "json", str(uuid.UUID(int=0)), "csv"]


def routes(patterns=None, prefix=""):
    """Each route's name, with a path that reaches it."""
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        regex = prefix + entry.pattern.regex.pattern.removeprefix("^")
        if isinstance(entry, URLResolver):
            yield from routes(entry.url_patterns, regex)
        else:
            yield _reach(entry.callback, regex)


def _reach(view, regex):
    template, names = normalize(regex)[0]
    for values in itertools.product(SAMPLE_ARGUMENTS, repeat=len(names)):
        path = "/" + template % dict(zip(names, values, strict=True))
        with suppress(Resolver404):
            if (match := resolve(path)).func is view:
                return match.view_name, path
    pytest.fail(f"No path reaches {regex}. Another route hides it, or it needs an entry in SAMPLE_ARGUMENTS.")
