"""The word lists and text templates of company worlds."""

from functools import cache
from importlib.resources import files

from benchmark.scenario.text import parse_yaml
from benchmark.simulation import Json


@cache
def words() -> Json:
    return parse_yaml(files(__package__).joinpath("words.yaml").read_text("utf-8"))
