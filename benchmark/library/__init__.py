"""What ships with Rehearsal: worlds, example scenarios, scenario families and suites."""

from benchmark.library.bundled import bundled_scenario

__all__ = ["bundled_scenario"]
