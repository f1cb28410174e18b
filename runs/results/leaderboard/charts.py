"""A leaderboard's charts, each of which answers one question."""

from collections.abc import Callable, Sequence

from benchmark.simulation import Json
from benchmark.site.templatetags.figures import duration, money, percent
from benchmark.statistics import pareto_front
from runs.results.leaderboard.chart_parts import (
    SHARE_AXIS,
    Chart,
    Series,
    as_text,
    capability_filters,
    error_bars,
    series_of,
    with_interval,
)
from runs.results.leaderboard.failure_sources import SOURCE_LABELS
from runs.results.leaderboard.wording import column_label, verdict_in_brief

_WIDE_SPREAD = 20
"""Prices that differ by more than this factor get a logarithmic axis."""
_DODGED = {"scattermode": "group", "scattergap": 0.45}
_OWN_ONLY = " App agents and the judge are not counted."


def charts_of(board: dict[str, Json]) -> list[Chart]:
    everyone = [series for series in series_of(board["rows"]) if series.row["score"]]
    return [
        _profile(board, everyone),
        _trade_off(everyone, "cost", "What does a better score cost?", "Dollars per episode", money),
        _trade_off(
            everyone, "model_seconds", "How long does a better score take?", "Model seconds per episode", duration
        ),
        _budget(everyone, "cost", "How much is solved within a budget of dollars?", "Dollars per episode", money),
        _budget(
            everyone, "calls", "How much is solved within a budget of calls?", "Calls per episode", "{:,} calls".format
        ),
        _length(board, everyone),
        _failures(everyone),
        _ambiguity(everyone),
        _conditions(everyone),
    ]


def _profile(board: dict[str, Json], everyone: Sequence[Series]) -> Chart:
    by = "capabilities" if board["suite"]["capabilities"] else "splits"
    note = f"pass@1 on each {'split' if by == 'splits' else 'capability'}, with its 95% interval."
    chart = Chart("profile", "Where is each agent strong?", note, "No episode has been scored yet.", is_wide=True)
    for series in everyone:
        rates = {name: rate for name, rate in series.row[by].items() if rate}
        filters = {name: capability_filters(board, name) if by == "capabilities" else {"split": name} for name in rates}
        found = [
            (as_text(column_label(name)), rate["value"], with_interval(rate), series.link(**filters[name]))
            for name, rate in rates.items()
        ]
        bars = error_bars(list(rates.values()), series.colour)
        chart.traces.append(series.trace("scatter", found, mode="markers", marker={"size": 11}, error_y=bars))
    chart.layout = {
        **_DODGED,
        "xaxis": {"type": "category", "showgrid": True, "tickson": "boundaries"},
        "yaxis": SHARE_AXIS,
    }
    return chart


def _trade_off(everyone: Sequence[Series], measure: str, question: str, axis: str, write: Callable[..., str]) -> Chart:
    priced = {
        index: (price, series.row["score"]["value"])
        for index, series in enumerate(everyone)
        if series.row["agent"]["kind"] != "baseline" and (price := series.row["per_episode"][measure]) is not None
    }
    note = "The line is the Pareto front of the ranked rows: no row gets a higher score for less." + _OWN_ONLY
    lacking = "No model here has " + ("a known price." if measure == "cost" else "a measured time.")
    chart = Chart(measure, question, note + _left_out(everyone, len(priced)), f"{lacking} Baselines are left out.")
    if len(front := pareto_front([point for index, point in priced.items() if everyone[index].row["rank"]])) > 1:
        line = {"color": "--line-strong", "dash": "dot", "shape": "hv", "width": 1.5}
        x, y = zip(*front, strict=True)
        chart.traces.append(
            {"name": "Pareto front", "x": x, "y": y, "mode": "lines", "line": line, "hoverinfo": "skip"}
        )
    for index, (price, score) in priced.items():
        series, rate = everyone[index], everyone[index].row["score"]
        point = (price, score, f"{with_interval(rate)}<br>{as_text(write(price))} per episode", series.link())
        bars = error_bars([rate], series.colour)
        chart.traces.append(series.trace("scatter", [point], mode="markers", marker={"size": 12}, error_y=bars))
    chart.layout = {"xaxis": _price_axis(axis, [price for price, _ in priced.values()]), "yaxis": SHARE_AXIS}
    return chart


def _budget(everyone: Sequence[Series], measure: str, question: str, axis: str, write: Callable[..., str]) -> Chart:
    known = [
        series
        for series in everyone
        if series.row["within"][measure] is not None
        and (measure == "calls" or series.row["agent"]["kind"] != "baseline")
    ]
    note = (
        "The share of scored episodes that passed and used no more than this."
        + _OWN_ONLY
        + _left_out(everyone, len(known))
    )
    lacking = "No model with a known price has passed an episode." if measure == "cost" else "No episode has passed."
    chart = Chart(f"within-{measure}", question, note, lacking)
    budgets = [budget for series in known for budget, _ in series.row["within"][measure]]
    for series in known if budgets else []:
        steps = series.row["within"][measure]
        last = steps[-1] if steps else [min(budgets), 0]
        found = [
            (
                budget,
                share,
                f"{percent(share, 1)} within {as_text(write(budget))}",
                series.link(status="passed", **{f"most_{measure}": budget}),
            )
            for budget, share in [*(steps or [last]), *([[max(budgets), last[1]]] if last[0] < max(budgets) else [])]
        ]
        chart.traces.append(
            series.trace("scatter", found, mode="lines+markers", line={"shape": "hv"}, marker={"size": 5})
        )
    chart.layout = {"xaxis": _price_axis(axis, budgets), "yaxis": SHARE_AXIS}
    return chart


def _length(board: dict[str, Json], everyone: Sequence[Series]) -> Chart:
    bands = {rate["least"]: _band(rate) for series in everyone for rate in series.row["by_length"]}
    note = "pass@1 by the number of writes in the reference, replies included."
    chart = Chart(
        "length", "Do longer tasks fail more?", note, "The scored scenarios' references are all about as long."
    )
    splits = board["suite"]["splits"]
    plain = ",".join(split["name"] for split in splits if not split["settings"])
    for series in everyone if len(bands) > 1 else []:
        found = [
            (
                _band(rate),
                rate["value"],
                with_interval(rate),
                series.link(least_writes=rate["least"], most_writes=rate["most"], splits=plain),
            )
            for rate in series.row["by_length"]
        ]
        chart.traces.append(series.trace("scatter", found, mode="lines+markers", marker={"size": 8}))
    order = [bands[least] for least in sorted(bands)]
    axis = {"title": {"text": "Writes in the reference"}, "type": "category", "categoryarray": order}
    chart.layout = {"xaxis": axis, "yaxis": SHARE_AXIS}
    return chart


def _failures(everyone: Sequence[Series]) -> Chart:
    note = "Failed episodes by their first finding, as a share of the agent's scored episodes."
    chart = Chart("failures", "Where do failures come from?", note, "No episode has failed.")
    seen = {source for series in everyone for source in series.row["failures"]}
    sources = {name: label for name, label in SOURCE_LABELS.items() if name in seen or name not in ("limits", "other")}
    for series in everyone:
        failures, scored = series.row["failures"], series.row["counts"]["scored"]
        found = [
            (label, count / scored, f"{count:,} of {scored:,} episodes", series.link(status="failed", source=name))
            for name, label in sources.items()
            if (count := failures.get(name, 0))
        ]
        if found:
            chart.traces.append(series.trace("bar", found))
    axis = {"type": "category", "categoryarray": list(sources.values()), "range": [-0.5, len(sources) - 0.5]}
    chart.layout = {"xaxis": axis, "yaxis": {"tickformat": ".0%"}, "barmode": "group"}
    return chart


def _ambiguity(everyone: Sequence[Series]) -> Chart:
    note = "The same tasks, given once with ids and once in everyday words."
    lacking = "No task here was scored in both phrasings. The suite “calendar” has such pairs."
    chart = Chart("ambiguity", "What is lost when a task gives no ids?", note, lacking)
    for series in everyone:
        if gap := series.row["ambiguity_gap"]:
            summary = f"Ids less words: {verdict_in_brief(gap)}"
            found = [
                (label, gap[way], f"{percent(gap[way], 1)}<br>{summary}", series.link(phrasing=way))
                for way, label in (("ids", "With ids"), ("words", "In everyday words"))
            ]
            chart.traces.append(series.trace("scatter", found, mode="lines+markers", marker={"size": 10}))
    chart.layout = {"xaxis": {"type": "category", "range": [-0.3, 1.3]}, "yaxis": SHARE_AXIS}
    return chart


def _conditions(everyone: Sequence[Series]) -> Chart:
    note = "The change in pass@1 on the same scenarios, with its 95% interval. One that reaches zero may be chance."
    lacking = (
        "Nothing was played both with and without one of these. The suite “core” has splits for noise and Agent2Agent. "
        "For thinking time, run the agent again with thinking time set to Instant."
    )
    chart = Chart("conditions", "What do noise, Agent2Agent and thinking time cost?", note, lacking)
    for series in everyone:
        if gaps := series.row["conditions"]:
            found = [
                (
                    as_text(column_label(gap["name"])),
                    gap["value"],
                    verdict_in_brief(gap),
                    series.link(split=gap["split"]),
                )
                for gap in gaps
            ]
            bars = error_bars(gaps, series.colour)
            chart.traces.append(series.trace("scatter", found, mode="markers", marker={"size": 10}, error_y=bars))
    chart.layout = {**_DODGED, "xaxis": {"type": "category"}, "yaxis": {"tickformat": "+.0%", "zeroline": True}}
    return chart


def _price_axis(title: str, prices: Sequence[float]) -> Json:
    if prices and 0 < min(prices) * _WIDE_SPREAD < max(prices):
        return {"title": {"text": f"{title} (logarithmic)"}, "type": "log", "dtick": "D2", "tickformat": "~g"}
    return {"title": {"text": title}, "rangemode": "tozero", "tickformat": "~g"}


def _band(rate: dict[str, Json]) -> str:
    least, most = rate["least"], rate["most"]
    return f"{least}+" if most is None else str(least) if least == most else f"{least}–{most}"


def _left_out(everyone: Sequence[Series], shown: int) -> str:
    count = len(everyone) - shown
    return f" {count} {'row is' if count == 1 else 'rows are'} left out, as baselines or unknown." if count else ""
