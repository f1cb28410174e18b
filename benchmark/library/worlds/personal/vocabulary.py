"""The word lists and text templates of personal worlds."""

from functools import cache
from importlib.resources import files
from typing import Literal

from benchmark.scenario.text import parse_yaml
from benchmark.simulation import Json


@cache
def words(topic: Literal["people", "town", "plans", "letters", "noise"]) -> Json:
    return parse_yaml(files(__package__).joinpath("words", f"{topic}.yaml").read_text("utf-8"))
