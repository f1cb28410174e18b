"""The pieces of a Plotly figure. A colour is the name of a stylesheet token, which static/charts.js looks up."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from html import escape
from urllib.parse import urlencode

from benchmark.simulation import Json
from benchmark.site.templatetags.components import agent_colour
from benchmark.site.templatetags.figures import percent

LONGEST_LABEL = 36
SHARE_AXIS = {"tickformat": ".0%", "range": [-0.04, 1.04]}
_DASHES = ("solid", "dash", "dot", "dashdot")
_SYMBOLS = ("circle", "diamond", "square", "triangle-up")
_PATTERNS = ("", "/", ".", "x")


@dataclass
class Chart:
    """With no traces, the page shows `lacking` in its place."""

    name: str
    question: str
    note: str
    lacking: str
    traces: list[Json] = field(default_factory=list)
    layout: dict[str, Json] = field(default_factory=dict)
    is_wide: bool = False

    @property
    def element(self) -> str:
        return f"figure-{self.name}"

    @property
    def figure(self) -> Json:
        return {"data": self.traces, "layout": self.layout}


@dataclass(frozen=True)
class Series:
    """A row on a chart. Rows that share a colour, such as one agent under two settings, differ in `variant`."""

    row: dict[str, Json]
    name: str
    colour: str
    variant: int

    def link(self, **filters: object) -> str:
        return link(self.row.get("episodes"), **filters)

    def trace(self, kind: str, points: Iterable[tuple[Json, Json, str, str]], **extra: Json) -> Json:
        """Each point is x, y, what its tooltip says, and its link."""
        listed = list(points)
        marker = (
            {"pattern": {"shape": _PATTERNS[self.variant]}} if kind == "bar" else {"symbol": _SYMBOLS[self.variant]}
        )
        return {
            "type": kind,
            "name": self.name,
            "x": [point[0] for point in listed],
            "y": [point[1] for point in listed],
            "hovertext": [f"{as_text(self.row['label'])}<br>{point[2]}" for point in listed],
            "hoverinfo": "text",
            "customdata": [point[3] for point in listed],
            **extra,
            "marker": {"color": self.colour, **marker, **extra.get("marker", {})},
            **(
                {}
                if kind == "bar"
                else {"line": {"color": self.colour, "dash": _DASHES[self.variant], **extra.get("line", {})}}
            ),
        }


def series_of(rows: Sequence[dict[str, Json]]) -> list[Series]:
    found: list[Series] = []
    for row in rows:
        colour = f"--{agent_colour(row['agent']['id'])}"
        label = row["label"] if len(row["label"]) <= LONGEST_LABEL else f"{row['label'][: LONGEST_LABEL - 1]}…"
        name = as_text(label)
        if any(series.name == name for series in found):
            name = f"{name} {len(found) + 1}"
        found.append(Series(row, name, colour, sum(series.colour == colour for series in found) % len(_DASHES)))
    return found


def link(episodes: str | None, **filters: object) -> str:
    """A row's list of episodes, narrowed. A published row has none."""
    given = {name: value for name, value in filters.items() if value not in (None, "")}
    return f"{episodes}&{urlencode(given)}".removesuffix("&") if episodes else ""


def capability_filters(board: dict[str, Json], capability: str) -> dict[str, str]:
    splits = ",".join(board["suite"]["capabilities"][capability])
    return (
        {"splits": splits} if capability in ("noise", "agent2agent") else {"splits": splits, "capability": capability}
    )


def as_text(label: str) -> str:
    """Plotly reads some HTML in labels."""
    return escape(label, quote=False)


def with_interval(rate: dict[str, Json]) -> str:
    interval = f"{percent(rate['low'])} to {percent(rate['high'])}"
    return f"{percent(rate['value'], 1)} ({interval}; scenarios: {rate['scenarios']:,})"


def error_bars(rates: Sequence[dict[str, Json]], colour: str) -> Json:
    return {
        "type": "data",
        "array": [rate["high"] - rate["value"] for rate in rates],
        "arrayminus": [rate["value"] - rate["low"] for rate in rates],
        "color": colour,
        "thickness": 1,
        "width": 0,
    }
