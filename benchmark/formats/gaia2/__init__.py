"""Gaia2's scenario files, converted at the edge."""

from benchmark.formats.gaia2.reading import is_gaia2, read_scenario

__all__ = ["is_gaia2", "read_scenario"]
