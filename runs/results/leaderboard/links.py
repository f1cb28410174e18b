"""Addresses of the episodes behind a leaderboard's figures."""

from urllib.parse import urlencode

from benchmark.simulation import Json


def link(episodes: str | None, **filters: object) -> str:
    """A row's list of episodes, narrowed. A published row has none."""
    given = {name: value for name, value in filters.items() if value not in (None, "")}
    return f"{episodes}&{urlencode(given)}".removesuffix("&") if episodes else ""


def capability_filters(board: dict[str, Json], capability: str) -> dict[str, str]:
    splits = ",".join(board["suite"]["capabilities"][capability])
    return (
        {"splits": splits} if capability in ("noise", "agent2agent") else {"splits": splits, "capability": capability}
    )
