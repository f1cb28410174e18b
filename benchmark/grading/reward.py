"""An OpenEnv environment's rewards, as the steps recorded them, held against the scenario's pass mark."""

import math
from collections.abc import Sequence

from benchmark.grading.verdict import CheckResult, Finding
from benchmark.scenario.outside import Outside
from benchmark.simulation.step import Step

_ROUNDING = 9


def reward_check(outside: Outside, steps: Sequence[Step]) -> tuple[CheckResult, list[Finding], float]:
    """The check, its findings, and the score."""
    changes = (change for step in steps for change in step.changes)
    given = [c.after for c in changes if c.after and (c.app, c.table) == (outside.system, "rewards")]
    rewards = [record["reward"] for record in given if record["reward"] is not None]
    name = f"a score of at least {outside.pass_at:g}"
    if not rewards and any(record["done"] for record in given):
        message = f"{outside.system} ended the episode and never gave a reward."
        return CheckResult(name, True, None, message), [Finding("cannot_grade", message, "outside")], 0.0
    score = round(math.fsum(rewards if outside.score == "sum" else rewards[-1:]), _ROUNDING)
    if score >= outside.pass_at:
        return CheckResult(name, True, True, f"{outside.system} gave {score:g}."), [], score
    message = f"{outside.system} gave a score of {score:g}, expected at least {outside.pass_at:g}."
    finding = Finding("low_reward", message, expected=outside.pass_at, actual=score)
    return CheckResult(name, True, False, message), [finding], score
