"""The one navigation."""

from typing import Any

from django import template
from django.urls import reverse

register = template.Library()

ENTRIES = [
    ("Leaderboard", "runs:leaderboard"),
    ("Compare", "runs:compare"),
    ("Runs", "runs:runs"),
    ("Scenarios", "scenarios"),
    ("Suites", "suites"),
    ("Worlds", "worlds"),
    ("Agents", "runs:agents"),
    ("Connect", "runs:connect"),
    ("API docs", "api-docs"),
]
"""Each entry's label and URL name."""

FILED_UNDER = {"/episodes/": "/runs/"}


@register.inclusion_tag("partials/navigation.html", takes_context=True)
def navigation(context: template.RequestContext) -> dict[str, Any]:
    path = context.request.path
    section = next((entry for prefix, entry in FILED_UNDER.items() if path.startswith(prefix)), path)
    urls = {label: reverse(name) for label, name in ENTRIES}
    return {"entries": [(label, url, section.startswith(url)) for label, url in urls.items()]}
