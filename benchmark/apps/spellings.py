"""The forms in which arguments are compared, so that two spellings of one thing are equal."""

from collections.abc import Callable
from functools import wraps

from benchmark.simulation import Json


def each_text(respell: Callable[[str], str]) -> Callable[[Json], Json]:
    """Make an `Arg.normal` that applies to a string, or to each string of a list."""

    @wraps(respell)
    def normal(value: Json) -> Json:
        if isinstance(value, list):
            return [normal(item) for item in value]
        return respell(value) if isinstance(value, str) else value

    return normal


@each_text
def case_blind(text: str) -> str:
    return " ".join(text.casefold().split())


@each_text
def digits(phone: str) -> str:
    return "".join(filter(str.isdigit, phone)) or phone
