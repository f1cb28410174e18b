"""What a running tool knows about the call that it serves."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field

from benchmark.simulation.store import Store


@dataclass(frozen=True)
class Caller:
    """Who acts. No identity means the app's own default user, and no scopes means every scope."""

    identity: str | None = None
    scopes: frozenset[str] | None = None


@dataclass(slots=True)
class Context:
    """`key` names the call within its episode, seed included. Ids and chance derive from it alone."""

    app_types: Mapping[str, type]
    """The class of each app of the world, by the app's name."""
    store: Store
    now: float = 0.0
    time_zone: str = "UTC"
    caller: Caller = field(default_factory=Caller)
    by_world: bool = False
    key: str = ""
    notifications: list[str] = field(default_factory=list)
    draws: int = 0

    def draw(self) -> str:
        self.draws += 1
        return hashlib.blake2b(f"{self.key}/{self.draws}".encode(), digest_size=16).hexdigest()
