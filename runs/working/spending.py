"""What a run has spent, and whether its cap allows another call."""

from collections.abc import Callable

from django.db.models import F, Value
from django.db.models.functions import Coalesce, Greatest

from benchmark.site.templatetags.figures import money
from runs.controls import pause
from runs.models import Run


def charge(run_id: int, cost: float | None) -> None:
    """No lease is needed: the money is gone even if the step will never be saved."""
    run = Run.objects.filter(pk=run_id)
    if cost is None:
        run.update(unpriced_calls=F("unpriced_calls") + 1)
    else:
        run.update(spent=F("spent") + cost, dearest_call=Greatest(Coalesce("dearest_call", Value(0.0)), Value(cost)))


def cap_allows(run_id: int, least_cost: Callable[[], float]) -> bool | None:
    """Within the transaction that takes the call's slot. None means not yet, and False that the run is now paused.

    This call, each in flight and each of unknown cost is taken to cost as much as the dearest so far.
    """
    run = Run.objects.select_for_update(no_key=True).get(pk=run_id)
    if run.cost_cap is None:
        return True
    each, in_flight = max(run.dearest_call or 0, least_cost()), run.slots.count()
    has_no_measure = run.dearest_call is None and not run.unpriced_calls
    if run.spent + each * (1 + in_flight + run.unpriced_calls) <= run.cost_cap and not (in_flight and has_no_measure):
        return True
    if in_flight:
        return None
    pause(
        run_id,
        f"The next call could pass the cost cap of {money(run.cost_cap)}: {money(run.spent)} is spent, and a call has "
        f"to be expected to cost {money(each)}. Raise the cap to go on.",
    )
    return False
