"""A session's row and steps, which are all that it is. A live episode is only a cache of them."""

from collections.abc import Sequence
from typing import Any

from benchmark.simulation.step import Step
from runs.models import GatewaySession, StoredStep, UnrecordedStep
from runs.statements import insert, update


class Lost(Exception):
    """Another request changed the session first, so this one has to start again."""


def change(session: GatewaySession, **values: Any) -> None:
    """Begins each transaction that writes for a session. Raises Lost if the row has changed since it was read."""
    values["revision"] = session.revision + 1
    if not update(session, values, revision=session.revision):
        raise Lost
    for name, value in values.items():
        setattr(session, name, value)


def append(session: GatewaySession, steps: Sequence[Step]) -> None:
    if session.episode_id is not None:
        insert([StoredStep.of(session.episode_id, step) for step in steps])
    elif session.is_playing:
        insert([UnrecordedStep(session_id=session.pk, number=step.number, body=step.to_dict()) for step in steps])
    else:
        session.unrecorded_steps.all().delete()


def read(session: GatewaySession, first: int = 0) -> list[Step]:
    """Raises Lost if the steps are no longer those that the row counts."""
    if session.episode_id is not None:
        stored = StoredStep.objects.filter(episode=session.episode_id, number__gte=first)
        steps = [step.load() for step in stored.order_by("number")]
    else:
        bodies = session.unrecorded_steps.filter(number__gte=first).order_by("number").values_list("body", flat=True)
        steps = [Step.from_dict(body) for body in bodies]
    if not GatewaySession.objects.filter(pk=session.pk, revision=session.revision).exists():
        raise Lost
    return steps
