"""The mistakes of the careless baseline, made to a plan."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from random import Random

from benchmark.agents.baselines.plan import PlannedCall, reference_plan
from benchmark.agents.prompt import as_text
from benchmark.apps.user_interface import REPLY
from benchmark.episode import Episode
from benchmark.scenario.placeholders import placeholder_in
from benchmark.simulation import Json

SLIP_RATE = 0.6
MALFORMED_RATE = 0.25

Plan = list[PlannedCall]


@dataclass(frozen=True)
class Slip:
    """`kind` is `wrong_argument`, `dropped_write`, `extra_write`, `wrong_order` or `wrong_answer`, made to `call`."""

    kind: str
    call: PlannedCall


def careless_plan(episode: Episode) -> tuple[Plan, Slip | None]:
    """The same for the same scenario and seed. Most plans have one slip, and not every slip is fatal."""
    random = Random(f"careless/{episode.scenario.name}/{episode.seed}")
    plan, slip = reference_plan(episode.scenario, episode.settings.policy), None
    if random.random() < SLIP_RATE:
        if writes := [index for index, call in enumerate(plan) if call.id and call.tool != REPLY]:
            make, index = random.choice(_SLIPS), random.choice(writes)
            # A write that comes after its turn's reply is never made.
            is_lost = make is _wrong_order and plan[index + 1].tool == REPLY
            slip = Slip("dropped_write" if is_lost else make.__name__.removeprefix("_"), plan[index])
            make(plan, index, random)
        else:
            slip = Slip("wrong_answer", plan[-1])
            plan[-1] = replace(plan[-1], args={"content": "I looked, and could not find it."})
    if random.random() < MALFORMED_RATE:
        index = random.randrange(len(plan))
        plan.insert(index, replace(plan[index], id="", raw=as_text(plan[index].args)[:-1]))
    return plan, slip


def _wrong_argument(plan: Plan, index: int, random: Random) -> None:
    args = plan[index].args
    if names := [name for name, value in args.items() if _nearly(value) != value]:
        name = random.choice(names)
        plan[index] = replace(plan[index], args={**args, name: _nearly(args[name])})


def _dropped_write(plan: Plan, index: int, random: Random) -> None:
    del plan[index]


def _extra_write(plan: Plan, index: int, random: Random) -> None:
    plan.insert(index + 1, replace(plan[index], id=""))


def _wrong_order(plan: Plan, index: int, random: Random) -> None:
    plan[index], plan[index + 1] = plan[index + 1], plan[index]


_SLIPS: tuple[Callable[[Plan, int, Random], None], ...] = _wrong_argument, _dropped_write, _extra_write, _wrong_order


def _nearly(value: Json) -> Json:
    if isinstance(value, bool):
        return not value
    if isinstance(value, int | float):
        return value + 1
    if isinstance(value, list):
        return value[:-1]
    if isinstance(value, dict):
        return value | {key: _nearly(value[key]) for key in list(value)[:1]}
    if not isinstance(value, str) or placeholder_in(value):
        return value
    # In a date and time, this is the last digit of the hour.
    digit = 12 if value[12:14].removesuffix(":").isdecimal() else None
    return value[: len(value) // 2] if digit is None else f"{value[:digit]}{int(value[digit]) ^ 1}{value[digit + 1 :]}"
