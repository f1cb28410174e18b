"""Small random damage to good input, and arguments made from a schema."""

import copy
import os
import re

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 40))
NUMBERS = [0, 1, -1, 2, 7, 60, 0.5, -0.0, 1e-9, 86_400, 2**31, 2**63 - 1, -(2**63), 2**64 - 1, 1e18, 1e308, -1e308]
TEXTS = [
    *("", " ", "\0", "\n", "é", "İ", "ß", "²", "٣", "😀", "a" * 300, "9" * 5000, "nan", "inf", "-1", "1e999", "null"),
    *("{{task}}", "{{task.0.x}}", "{{}}", "{0}", "{x.y}", "%s", "*", "..", "/", "~", "a/../..", "(", "[]", "{}", "@"),
    *("0001-01-01 00:00:00", "9999-12-31 23:59:59", "0001-01-01T00:00:00+23:59", "9999-12-31T23:59:59-23:59"),
    *("1900-01-01T00:00:00+23:59", "2999-12-31T23:59:59-23:59", "2027-03-14T02:30:00", "2027-02-30", "1900-01-01"),
    *("2999-12-31", "Pacific/Kiritimati", "America", "Africa/Monrovia", "RRULE:FREQ=SECONDLY", "task", "start"),
]
MARKS = [*"\0\r\n\t \"'\\,;:=-+.#&*!|<>?[]{}()%@/", "\ufeff", "\u2028", "\n ", "&a ", "*a", "<<: ", "!!int ", "!!set "]
_DIGITS = ["0", "00", "1", "5", "13", "24", "31", "53", "60", "366", "0001", "1899", "2999", "9999", "9" * 12, "٣"]


def fuzzed(test):
    quietly = settings(derandomize=True, max_examples=EXAMPLES, deadline=None, suppress_health_check=list(HealthCheck))
    return quietly(given(chance=st.randoms(use_true_random=True))(test))


def odd_value(chance):
    shapes = [None, True, False, [], {}, [None], [[]], [{}], {"": None}, {"a": {"b": 1}}, ["a", "a"]]
    return copy.deepcopy(chance.choice(chance.choice([NUMBERS, TEXTS, shapes])))


def mutated_text(chance, text):
    for _ in range(chance.choice([1, 1, 2, 4])):
        at, other = chance.randint(0, len(text)), chance.randint(0, len(text))
        numbers = list(re.finditer(r"\d+", text))
        match chance.randrange(7):
            case 0:
                text = text[:at] + text[at + chance.choice([1, 3, 30, len(text)]) :]
            case 1:
                text = text[:at] + text[other : other + chance.choice([5, 40])] + text[at:]
            case 2:
                text = text[:at] + chance.choice(TEXTS) + text[at:]
            case 3 | 4 if numbers:
                number = chance.choice(numbers)
                digits = chance.choice(_DIGITS)
                text = (
                    text[: number.start()]
                    + digits
                    + text[number.start() + chance.choice([len(digits), len(number[0])]) :]
                )
            case 5 if lines := text.splitlines(keepends=True):
                lines[chance.randrange(len(lines))] = chance.choice(["", *lines])
                text = "".join(lines)
            case _:
                text = text[:at] + chance.choice(MARKS) + text[at:]
    return text


def mutated_bytes(chance, content):
    damaged = bytearray(content)
    for _ in range(chance.choice([1, 2, 8])):
        damaged[chance.randrange(len(damaged))] = chance.choice([0, 1, 127, 128, 255, chance.randrange(256)])
    return bytes(damaged)


def mutated(chance, value):
    """A copy of a JSON value with a few parts replaced, dropped, repeated or respelled."""
    root = [copy.deepcopy(value)]
    for _ in range(chance.choice([1, 1, 2, 3])):
        places = list(_places(root))
        (parent, key), (other, other_key) = chance.choice(places), chance.choice(places)
        match chance.randrange(7):
            case 0 if parent is not root:
                del parent[key]
            case 1:
                parent[key] = copy.deepcopy(other[other_key])
            case 2 if isinstance(parent, list):
                parent.append(copy.deepcopy(parent[key]))
            case 2 | 3 if isinstance(parent, dict) and isinstance(other_key, str):
                parent[other_key] = copy.deepcopy(other[other_key])
            case 4 | 5 if isinstance(parent[key], str):
                parent[key] = mutated_text(chance, parent[key])
            case 4 | 5 if type(parent[key]) in (int, float):
                parent[key] = chance.choice(NUMBERS)
            case _:
                parent[key] = odd_value(chance)
    return root[0]


def _places(parent):
    for key in list(parent) if isinstance(parent, dict) else range(len(parent)):
        yield parent, key
        if isinstance(parent[key], dict | list):
            yield from _places(parent[key])


def fitting(chance, schema, known):
    """A value that fits a tool's schema. `known` gives the ids for an `x-refers`, and the texts for a widget."""
    hints = {key: schema[key] for key in ("x-refers", "x-widget") if key in schema}
    if "x-example" in schema and chance.random() < (0.1 if "x-refers" in schema else 0.5):
        return schema["x-example"]
    if "anyOf" in schema:
        return fitting(chance, hints | chance.choice([schema["anyOf"][0], *schema["anyOf"]]), known)
    if "enum" in schema or "const" in schema:
        return chance.choice(schema.get("enum") or [schema["const"]])
    match schema.get("type"):
        case "object" if "properties" in schema:
            parts, required = schema["properties"], schema.get("required", [])
            wanted = [name for name in parts if name in required or chance.random() < min(0.6, 3 / len(parts))]
            return {name: fitting(chance, parts[name], known) for name in wanted}
        case "array":
            return [fitting(chance, hints | schema["items"], known) for _ in range(chance.randrange(3))]
        case "string":
            usual = [text for hint in hints.values() for text in known(hint)]
            return chance.choice(usual if usual and chance.random() < 0.9 else TEXTS)
        case "integer" | "number":
            allowed = [n for n in NUMBERS if schema.get("minimum", n) <= n <= schema.get("maximum", n)]
            return chance.choice([n for n in allowed if isinstance(n, int) or schema["type"] == "number"])
        case "boolean":
            return chance.random() < 0.5
        case "null":
            return None
    return odd_value(chance)
