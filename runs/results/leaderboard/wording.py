"""Figures in words, alike on pages, in charts, in exports and from commands."""

from benchmark.simulation import Json
from benchmark.site.templatetags.figures import UNKNOWN

_CLOCKS = {"measured": "measured thinking time", "instant": "no thinking time"}


def column_label(name: str) -> str:
    return name.replace("agent2agent", "Agent2Agent") if name.startswith("agent2agent") else name[:1].upper() + name[1:]


def points(difference: float) -> str:
    """A difference between two shares, in percentage points."""
    return f"{difference * 100:+z.1f}".replace("-", "−").replace("+0.0", "0.0")


def p_value(p: float) -> str:
    """Never rounded across 0.05."""
    return "p < 0.001" if p < 0.001 else f"p = {min(p, 0.049):.3f}" if p < 0.05 else f"p = {p:.2f}"


def rank_range(rank: list[int] | None) -> str:
    return UNKNOWN if rank is None else str(rank[0]) if rank[0] == rank[1] else f"{rank[0]}–{rank[1]}"


def verdict_in_brief(gap: dict[str, Json]) -> str:
    return f"{points(gap['value'])} points ({points(gap['low'])} to {points(gap['high'])}), {p_value(gap['p'])}"


def is_for_facts_only(setup: dict[str, Json]) -> bool:
    """Whether no judge read the prose of these results for its meaning."""
    return setup["policy"] != "gaia2" and setup["judge"] in ("none", "exact")


def setup_in_words(setup: dict[str, Json]) -> str:
    judge = "no judge" if setup["judge"] == "none" else f"judge {setup['judge']}"
    judge += " (prose checked for facts only)" * is_for_facts_only(setup)
    return f"{setup['policy']} policy, {judge}, {_CLOCKS.get(setup['clock'], 'thinking time ' + setup['clock'])}"
