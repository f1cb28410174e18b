"""Rehearsal's benchmark as a plain Python library. It imports neither Django nor a provider's SDK."""

from benchmark.episode import Settings, play
from benchmark.loading import load
from benchmark.simulation import InputError

__all__ = ["InputError", "Settings", "load", "play"]
