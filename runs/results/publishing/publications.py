"""Publishes a leaderboard as it stands."""

from dataclasses import replace

from accounts.models import User
from benchmark.simulation import InputError
from runs.models import Publication
from runs.results.leaderboard.board import Choice, leaderboard
from runs.results.publishing.methods import methods
from scenarios.models import SuiteVersion
from scenarios.models.fields import storable

MOST_GRID_ROWS = 2000
_PRIVATE = ("episodes", "side", "runs")


def publish(
    suite: SuiteVersion, choice: Choice, title: str = "", author: User | None = None, *, name_scenarios: bool = True
) -> Publication:
    """Raises InputError."""
    board = leaderboard(suite, replace(choice, page=None))
    if not board["rows"]:
        raise InputError("this leaderboard has no rows")
    grid = board["grid"]
    scenarios = [
        scenario
        | {"cells": [cell and {"passed": cell["passed"], "scored": cell["scored"]} for cell in scenario["cells"]]}
        for scenario in grid["scenarios"][:MOST_GRID_ROWS]
    ]
    frozen = {name: value for name, value in board.items() if name not in ("setups", "providers", "tags")} | {
        "rows": [{name: value for name, value in row.items() if name not in _PRIVATE} for row in board["rows"]],
        "grid": grid | {"scenarios": scenarios} if name_scenarios else None,
    }
    title = storable(title) or f"Results on {suite}"
    return Publication.objects.create(
        title=title, suite_version=suite, board=frozen, methods=methods(board), author=author
    )
