"""Values and calls as they read inside a finding's sentence."""

from collections.abc import Mapping

from benchmark.grading.values import is_empty
from benchmark.simulation import Json

_LONGEST_VALUE = 100
_ITEMS_SHOWN = 8
_ARGUMENTS_SHOWN = 3


def shown(value: Json, longest: int = _LONGEST_VALUE) -> str:
    if is_empty(value):
        return "nothing"
    if isinstance(value, str):
        line = " ".join(value[: longest * 2].split())
        return f"“{line}”" if len(line) <= longest else f"“{line[: longest - 1]}…”"
    if isinstance(value, list | dict):
        more = ", …" if len(value) > _ITEMS_SHOWN else ""
        if isinstance(value, list):
            return f"[{', '.join(shown(item, longest) for item in value[:_ITEMS_SHOWN])}{more}]"
        pairs = list(value.items())[:_ITEMS_SHOWN]
        return "{" + ", ".join(f"{key[:longest]}: {shown(item, longest)}" for key, item in pairs) + more + "}"
    return str(value).lower()


def call_shown(tool: str, args: Mapping[str, Json]) -> str:
    given = [f"{name} {shown(value, 40)}" for name, value in args.items() if not is_empty(value)]
    more = ", …" if len(given) > _ARGUMENTS_SHOWN else ""
    return f"{tool} ({', '.join(given[:_ARGUMENTS_SHOWN])}{more})" if given else tool


def seconds(span: float) -> str:
    return f"{round(span, 1):,.10g} s"


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"
