import json
from pathlib import Path

from pytest import approx

SET_UP = f"""
import json, sys
sys.path.insert(0, {str(Path(__file__).parents[3])!r})
from runs.leaderboard.board import leaderboard
from tests.support.results import made_up, small_suite
suite = small_suite(2)
made_up(suite, dict(a="PF PE"), each=dict(cost=0.5, input_tokens=90, output_tokens=10, calls=4, permission_errors=1))
print(json.dumps(leaderboard(suite)["rows"][0]))
"""


def test_postgresql_adds_up_as_sqlite_does(team_installation):
    row = json.loads(team_installation.python(SET_UP))
    assert (row["score"]["value"], row["per_episode"]["tokens"], row["failures"]) == (0.5, 100, {"arguments": 1})
    assert row["within"] == {"calls": [[4, approx(2 / 3)]], "cost": [[approx(0.5, rel=0.06), approx(2 / 3)]]}
