"""Two trajectories in step with each other, write by write, and the first write at which they part."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import zip_longest

import orjson

from benchmark.simulation import Json
from benchmark.simulation.step import Step


@dataclass(frozen=True)
class Row:
    """`fields` are the arguments that differ, if both sides write with one tool."""

    left: Step | None
    right: Step | None
    parts: bool = False
    fields: tuple[str, ...] = ()


@dataclass(frozen=True)
class _Write:
    step: Step
    args: dict[str, Json]

    @property
    def key(self) -> tuple[str, bytes]:
        return self.step.tool, orjson.dumps(self.args, option=orjson.OPT_SORT_KEYS)


_Pair = tuple[_Write | None, _Write | None]


def align(left: Sequence[Step], right: Sequence[Step], blamed: tuple[Collection[int], Collection[int]]) -> list[Row]:
    """`blamed` holds each side's steps that are early or late, which differ though their arguments do not."""
    pairs = _paired(_writes(left), _writes(right))
    parting = next((pair for pair in pairs if _differs(pair, blamed)), None)
    rows: list[Row] = []
    shown = [0, 0]
    for pair in pairs:
        before = []
        for side, (steps, write) in enumerate(zip((left, right), pair, strict=True)):
            before.append(steps[shown[side] : write.step.number] if write else ())
            shown[side] = write.step.number + 1 if write else shown[side]
        rows += [Row(ours, theirs) for ours, theirs in zip_longest(*before)]
        one, other = (write.step if write else None for write in pair)
        rows.append(Row(one, other, pair is parting, _differing_fields(*pair)))
    return rows + [Row(*both) for both in zip_longest(left[shown[0] :], right[shown[1] :])]


def _writes(steps: Sequence[Step]) -> list[_Write]:
    """The ids of new records depend on the seed, so each is replaced by the name of what made it."""
    writes: list[_Write] = []
    makers: dict[str, str] = {}
    for step in steps:
        if step.is_call and step.writes and step.ok:
            writes.append(_Write(step, _renamed(step.args, makers)))
        for place, change in enumerate(step.changes):
            if change.before is None:
                makers[change.key] = f"\0{step.event or len(writes)}.{place}"
    return writes


def _renamed(value: Json, names: dict[str, str]) -> Json:
    if isinstance(value, dict):
        return {key: _renamed(item, names) for key, item in value.items()}
    if isinstance(value, list):
        return [_renamed(item, names) for item in value]
    return names.get(value, value) if isinstance(value, str) else value


def _paired(left: list[_Write], right: list[_Write]) -> list[_Pair]:
    """Equal writes go together, and between those, writes with the same tool."""
    pairs: list[_Pair] = []
    for ours, theirs in _stretches(left, right, [w.key for w in left], [w.key for w in right]):
        for one, other in _stretches(ours, theirs, [w.step.tool for w in ours], [w.step.tool for w in theirs]):
            pairs += zip_longest(one, other)
    return pairs


def _stretches(
    left: list[_Write], right: list[_Write], left_keys: Sequence[Json], right_keys: Sequence[Json]
) -> list[tuple[list[_Write], list[_Write]]]:
    matcher = SequenceMatcher(None, left_keys, right_keys)
    return [(left[a:b], right[c:d]) for _, a, b, c, d in matcher.get_opcodes()]


def _differs(pair: _Pair, blamed: tuple[Collection[int], Collection[int]]) -> bool:
    one, other = pair
    if one is None or other is None or one.key != other.key:
        return True
    return (one.step.number in blamed[0]) != (other.step.number in blamed[1])


def _differing_fields(one: _Write | None, other: _Write | None) -> tuple[str, ...]:
    if one is None or other is None or one.step.tool != other.step.tool:
        return ()
    return tuple(name for name in one.args | other.args if one.args.get(name) != other.args.get(name))
