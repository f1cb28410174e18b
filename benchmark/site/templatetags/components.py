"""Tags for the shared pieces of a page. Their markup is in templates/partials/."""

from collections.abc import Sequence
from typing import Any

from django import template
from django.core.paginator import Page
from django.forms import BaseForm

from benchmark.site.charts import COLOURS, Chart

register = template.Library()

TONES = {"passed": "good", "failed": "bad", "ungraded": "odd", "errored": "warn", "running": "accent"}


@register.inclusion_tag("partials/status.html")
def status(state: str, label: str = "", compact: bool = False) -> dict[str, Any]:
    return {"state": state, "label": label or state.capitalize(), "compact": compact}


@register.inclusion_tag("partials/progress.html")
def progress(total: int, **counts: int) -> dict[str, Any]:
    """A bar with one segment for each state in TONES that is given a count."""
    segments, start = [], 0
    for state, count in counts.items():
        segments.append((TONES[state], start, count))
        start += count
    label = ", ".join(f"{count:,} {state}" for state, count in counts.items() if count) or "None"
    return {"total": total, "segments": segments, "label": f"{label} of {total:,}"}


@register.inclusion_tag("partials/pagination.html", takes_context=True)
def pagination(context: template.RequestContext, page: Page[Any]) -> dict[str, Any]:
    numbers = page.paginator.get_elided_page_range(page.number, on_each_side=2, on_ends=1)
    return {"page": page, "numbers": numbers}


@register.inclusion_tag("partials/sort_header.html", takes_context=True)
def sort_header(
    context: template.RequestContext, key: str, label: str, classes: str = "", default: str = ""
) -> dict[str, Any]:
    """A column header that sets `?sort=key` or `?sort=-key`. A `number` column starts with the largest."""
    order = {key: "ascending", f"-{key}": "descending"}.get(context.request.GET.get("sort") or default)
    descend = order == "ascending" if order else "number" in classes.split()
    return {"label": label, "classes": classes, "order": order, "next_sort": f"-{key}" if descend else key}


@register.inclusion_tag("partials/filter_bar.html", takes_context=True)
def filter_bar(context: template.RequestContext, form: BaseForm) -> dict[str, Any]:
    return {"form": form, "request": context.request}


@register.inclusion_tag("partials/empty_state.html")
def empty_state(title: str, text: str, url: str = "", action: str = "") -> dict[str, Any]:
    return {"title": title, "text": text, "url": url, "action": action}


@register.inclusion_tag("partials/code_block.html")
def code_block(code: str) -> dict[str, Any]:
    return {"code": code}


@register.inclusion_tag("partials/charts.html")
def charts(listed: Sequence[Chart], about: str = "") -> dict[str, Any]:
    """Each chart with its legend and downloads. `about` says where the data is from, and is saved with an SVG."""
    drawn = [chart for chart in listed if chart.legend]
    return {"drawn": drawn, "lacking": [chart for chart in listed if not chart.legend], "about": about}


@register.filter
def agent_colour(agent_id: int) -> str:
    """The name of an agent's class and colour token, the same on every page and chart."""
    return f"agent-{agent_id % COLOURS}"
