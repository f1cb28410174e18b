"""What the command and the API promise of a leaderboard. The rest of its data is for pages, and may change."""

from benchmark.simulation import Json
from runs.results.leaderboard.wording import COST_NOTE

_OF_A_ROW = (
    *("agent", "label", "side", "origin", "settings", "runs", "repeats", "times_played", "product_versions", "rank"),
    *("unranked_because", "score", "errors_as_failures", "rerun_error", "pass_at_k", "pass_all_k", "entries_with_k"),
    *("splits", "capabilities", "counts", "per_episode", "cost_per_success", "failures", "by_length"),
    *("ambiguity_gap", "conditions", "level_held", "levels", "lost_items"),
)


def public_board(board: dict[str, Json]) -> dict[str, Json]:
    suite, grid = board["suite"], board["grid"]
    return {
        "format": board["format"],
        "suite": suite["name"],
        "suite_version": suite["version"],
        "scenarios": suite["plain_scenarios"],
        "splits": suite["splits"],
        **{name: board[name] for name in ("setup", "setups", "filters", "k")},
        "cost_note": COST_NOTE,
        "rows": [{name: row[name] for name in _OF_A_ROW} for row in board["rows"]],
        "grid": {
            "count": grid["size"],
            "rows": [
                {"scenario": row["name"], **{name: row[name] for name in ("split", "rate", "cells")}}
                for row in grid["scenarios"]
            ],
        },
    }
