"""The Test button of an outside system."""

from dataclasses import replace

from django.utils import timezone

from benchmark.outside import OutsideFault, connect
from benchmark.scenario.outside import Outside
from benchmark.simulation import InputError, Json
from scenarios.models import OutsideSystem
from scenarios.models.fields import storable

LONGEST_WAIT = 15
"""Somebody is waiting for the page."""


def try_system(system: OutsideSystem) -> None:
    """Connect and list its tools. None is called, and nothing is reset."""
    try:
        with connect(replace(system.address(), timeout=min(system.timeout, LONGEST_WAIT))) as link:
            listing = link.listing()
        written = Outside.from_json({"system": system.name, "kind": system.kind, **listing._asdict()}).to_json()
    except OutsideFault as fault:
        found: dict[str, Json] = {"test_fault": storable(str(fault))}
    except InputError as error:
        reason = error.reason if listing.tools else "there are none"
        found = {"test_fault": storable(f"It answered, but its tools cannot be offered: {reason}.")}
    else:
        found = {"test_fault": "", "listing": {key: written[key] for key in ("reads", "tools") if key in written}}
    OutsideSystem.objects.filter(pk=system.pk, url=system.url).update(tested_at=timezone.now(), **found)
