"""The manual's examples run, and its links lead somewhere."""

import re
import socket
from pathlib import Path

import pytest

import benchmark
from benchmark.proof import prove
from benchmark.scenario.text import parse_yaml

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language, start):
    found = ((page, re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.S | re.M)) for page in PAGES)
    return [pytest.param(code, id=page.name) for page, codes in found for code in codes if code.startswith(start)]


@pytest.mark.parametrize("code", blocks("python", "import benchmark"))
def test_a_python_example_runs(code, monkeypatch):
    # An example that needs a server must not reach whatever happens to listen on this machine.
    monkeypatch.setattr(socket.socket, "connect", lambda self, address: pytest.fail(f"It connects to {address}."))
    exec(code, {})


@pytest.mark.parametrize("text", blocks("yaml", "format: 1"))
def test_a_scenario_example_is_proved(text):
    proof = prove(benchmark.load(parse_yaml(text)))
    assert (proof.proved, proof.warnings) == (True, ())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        headings = re.findall(r"^#+ (.*)", target.read_text(), re.M) if anchor else [""]
        assert anchor in [re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings], path
