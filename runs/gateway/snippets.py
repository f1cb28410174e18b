"""Code to paste that connects to a gateway URL."""

from typing import NamedTuple

from django.template.loader import render_to_string

PLACEHOLDER = "YOUR_GATEWAY_URL"
_TITLES = {
    "openenv": ("OpenEnv, in Python", "pip install openenv"),
    "mcp": ("MCP, in Python", "pip install 'mcp>=2'"),
    "host": ("An MCP host, over HTTP", "For the host's list of servers."),
    "stdio": ("An MCP host, over stdio", "For a host that can only start a command. Rehearsal has to be installed."),
    "curl": ("Plain HTTP", "The cookie file keeps the session."),
}


class Snippet(NamedTuple):
    name: str
    title: str
    note: str
    code: str


def snippets(base_url: str = PLACEHOLDER) -> list[Snippet]:
    return [
        Snippet(name, *words, str(render_to_string(f"runs/gateway/snippets/{name}.txt", {"url": base_url})).strip())
        for name, words in _TITLES.items()
    ]
