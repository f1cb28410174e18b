import pytest

pytest_plugins = [
    "tests.support.programs",
    "tests.support.browser",
    "tests.support.clients",
    "tests.support.installation",
    "tests.support.servers",
    "tests.support.model_server",
    "tests.support.outside.systems",
    "tests.support.gateway",
]
SLOWEST_FIRST = (
    *("browser/test_every_page", "test_docs", "browser", "released", "runs", "examples", "limits"),
    *("benchmark/site", "benchmark/outside", "benchmark/formats", "benchmark/library", ""),
)


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """So that at the end neither worker is left alone with a long file."""
    items.sort(key=lambda item: [item.nodeid.removeprefix("tests/").startswith(s) for s in SLOWEST_FIRST].index(True))
