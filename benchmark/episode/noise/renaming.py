"""Tools offered under other names and descriptions."""

import re
from random import Random
from typing import NamedTuple

from benchmark.scenario import Scenario

_OTHER_WORDS = {
    "add": ("insert", "put", "append"),
    "cancel": ("revoke", "abort"),
    "cat": ("print_file", "dump_file"),
    "change": ("alter", "set"),
    "create": ("make", "start"),
    "delete": ("erase", "discard"),
    "edit": ("amend", "revise"),
    "get": ("fetch", "retrieve", "obtain"),
    "insert": ("put", "register"),
    "list": ("show", "enumerate", "browse"),
    "ls": ("show_folder", "browse_folder"),
    "mkdir": ("make_folder", "new_folder"),
    "move": ("transfer", "relocate"),
    "mv": ("move_path", "relocate_path"),
    "order": ("book", "request"),
    "patch": ("amend", "adjust"),
    "read": ("view", "load"),
    "remove": ("drop", "take_out"),
    "rm": ("erase_path", "discard_path"),
    "save": ("bookmark", "keep"),
    "search": ("find", "look_up", "query"),
    "send": ("dispatch", "deliver", "post"),
    "update": ("overwrite", "rewrite"),
}
_PREFIXES = ("do", "run", "perform")
_OPENINGS = ("What it is for:", "Purpose:", "In short:", "Use it for this:")
_TOOL_NAME = re.compile(r"\b[a-z]+(?:_[a-z]+)+\b")
_USABLE_NAME = re.compile(r"[\w-]{1,64}", re.ASCII)


class Disguise(NamedTuple):
    name: str
    description: str


def disguises(scenario: Scenario, share: float, seed: int) -> dict[str, Disguise]:
    """By true name. The world's own mappings are used where it has them."""
    world, random = scenario.world, Random(f"{seed}/renaming")
    tools = {name: found for name, found in scenario.tools.items() if found.app in scenario.offered_apps}
    taken = set(world.tools)
    names: dict[str, str] = {}
    for name in random.sample(list(tools), round(share * len(tools))):
        short = tools[name].tool.name
        new = world.tool_names.get(name) or name.removesuffix(short) + _reworded(short, random)
        names[name] = new if new not in taken and _USABLE_NAME.fullmatch(new) else name
        taken.add(new)

    def description(name: str) -> str:
        prefix = name.removesuffix(tools[name].tool.name)
        text = _TOOL_NAME.sub(lambda found: names.get(prefix + found[0], found[0]), tools[name].tool.description)
        sentences = re.split(r"(?<=\.) ", text)
        verb, _, rest = sentences[0].partition(" ")
        if verb.lower() in _OTHER_WORDS:
            verb = random.choice(_OTHER_WORDS[verb.lower()]).replace("_", " ")
        return " ".join([random.choice(_OPENINGS), verb.lower(), rest, *sentences[1:]])

    return {name: Disguise(new, world.tool_descriptions.get(name) or description(name)) for name, new in names.items()}


def _reworded(name: str, random: Random) -> str:
    verb, joint, rest = name.partition("_")
    if verb in _OTHER_WORDS:
        return random.choice(_OTHER_WORDS[verb]) + joint + rest
    return f"{random.choice(_PREFIXES)}_{name}"
