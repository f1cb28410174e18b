"""Stands in for Agent2Agent and noise until episodes have them."""

from typing import Any


def delegation_of(episode: Any) -> Any:
    return getattr(episode, "delegation", None)


def offered_name(episode: Any, tool: str) -> Any:
    return episode.toolbox.offered_name(tool) if hasattr(episode.toolbox, "offered_name") else tool
