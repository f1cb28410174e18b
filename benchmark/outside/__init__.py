"""Real systems: the only part of the library, besides the model providers, that uses the network."""

from benchmark.outside.client import Address, OutsideFault
from benchmark.outside.episode import LinkedEpisode
from benchmark.outside.link import Link, connect

__all__ = ["Address", "Link", "LinkedEpisode", "OutsideFault", "connect"]
