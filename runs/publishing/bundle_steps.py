"""Refuses a bundle's steps if they could not be stored, replayed or exported here."""

from collections.abc import Iterator, Sequence
from dataclasses import astuple
from typing import get_args

from pydantic import ValidationError

from benchmark.scenario import Scenario
from benchmark.simulation import InputError
from benchmark.simulation.errors import ErrorType
from benchmark.simulation.step import Step

_LARGEST_FIGURE = 2**31 - 1
"""Of seconds, tokens or dollars in one step."""


def check_steps(steps: Sequence[Step], scenario: Scenario) -> None:
    for number in range(len(steps)):
        for fault in _faults(steps, number, scenario):
            raise InputError((("steps", number), fault))


def _faults(steps: Sequence[Step], number: int, scenario: Scenario) -> Iterator[str]:
    step = steps[number]
    if step.number != number:
        yield "steps have to be numbered from 0, with no gap"
    if (error := step.error) is not None and (
        error.get("error_type") not in get_args(ErrorType) or not isinstance(error.get("message"), str)
    ):
        yield "an error needs a known error_type and a message"
    if step.parent is not None and not (0 <= step.parent < number and "task" in steps[step.parent].args):
        yield "its parent has to be an earlier step that gave an app agent a task"
    if not all(0 <= figure <= _LARGEST_FIGURE for figure in _figures(step)):
        yield f"times, counts and costs have to be from 0 to {_LARGEST_FIGURE:,}"
    for change in step.changes:
        if (change.app, change.table) not in scenario.world.tables:
            yield f"it changes {change.app}.{change.table}, which the world does not have"
        elif change.before is None and change.after is not None:
            try:
                scenario.world.apps[change.app].app_type.tables[change.table].adapter.validate_python([change.after])
            except ValidationError:
                yield f"what it adds to {change.app}.{change.table} is no record of that table"


def _figures(step: Step) -> Iterator[float]:
    yield from (step.at, step.thinking, step.seen)
    if exchange := step.exchange:
        yield from (exchange.cost or 0, *(astuple(exchange.usage) if exchange.usage else ()))
