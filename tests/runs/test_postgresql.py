"""All that is done with results, on the database that refuses NUL, with text that no database likes."""

import io
import tempfile
from pathlib import Path

from django.db import transaction
from django.test import Client
from pytest import approx

from accounts.models import Role, User
from benchmark.formats.gaia2 import read_scenario
from runs.agents.built_in import baseline
from runs.episodes import regrades
from runs.exchange.trace_import import TraceImport, import_traces
from runs.models import Regrade
from runs.results.bundles.importer import import_bundle
from runs.results.leaderboard.board import leaderboard
from runs.results.leaderboard.tally_cache import store_tallies
from tests.support import gaia2
from tests.support.forms import posted
from tests.support.installation import ROOT
from tests.support.model_protocols import Reply
from tests.support.model_server import ModelServer
from tests.support.playing import play_queued, played, saved_model, suite_of
from tests.support.replays import booking, lunch
from tests.support.results import made_up, small_suite
from tests.support.small_scenarios import BOOK, answer, scenario

ODD = "a\x00b\ud800c"


def test_results_on_postgresql(team_installation):
    team_installation.python(
        f"import runpy, sys; sys.path.insert(0, {str(ROOT)!r}); runpy.run_path({__file__!r})['on_postgresql']()"
    )


def on_postgresql():
    server, client = ModelServer(), Client(headers={"Host": "127.0.0.1"})
    client.force_login(User.objects.create(username="rosa", role=Role.RESEARCHER))

    def fetch(path, data=None):
        response = client.get(path) if data is None else client.post(path, data, follow=True)
        assert response.status_code == 200, path
        return response

    def respond(asked):
        if not asked.body.get("tools"):
            return Reply('{"verdict": "pass", "reason": "a\\u0000b"}')
        calls = [(BOOK, lunch(title=ODD)), (f"no{ODD}", {ODD: ODD}), (BOOK, lunch(title="a\x00b"))]
        return Reply(ODD, [] if asked.replies or "When?" in asked.texts[0] else calls, reasoning=ODD)

    server.respond = respond
    check_sums()
    worded, search = (
        scenario(answer(content="On Friday."), name="worded", task="When?"),
        read_scenario(gaia2.sample("search", 0.02)),
    )
    agent, judge = (saved_model(server, name, input_price=1, output_price=1) for name in ("odd", "judge"))
    run = transaction.atomic(played)(
        suite_of(booking(checks={"title": {"compare": "ignored"}}), worded, search, name="odd"), agent, baseline("idle")
    )
    assert not run.episodes.filter(state="errored").values_list("error")

    episode = run.episodes.filter(agent=agent).earliest("pk")
    url = episode.get_absolute_url()
    for step in range(episode.steps.count()):
        for path in (f"?step={step}", f"steps/{step}/prompt/", f"steps/{step}/raw/"):
            fetch(url + path)
    for way, changes in (("hint", {"hint": "Try again."}), ("hand", {})):
        fetch(f"{url}fork/?way={way}", posted(fetch(f"{url}fork/?way={way}"), changes))
    transaction.atomic(play_queued)()
    assert sorted(episode.forks.values_list("state", flat=True)) == ["finished", "running"]
    for path in (f"{url}fork/", f"{url}forks/", f"/compare{url}{episode.pk + 1}/", f"/api/v1{url}steps/"):
        fetch(path)

    regrade = Regrade.objects.create(run=run, keeps_judge=False, judge=judge)
    regrades.start(regrade, None, lambda *_: None)
    fetch(regrade.get_absolute_url(), {"apply": ""})
    booked, judged = run.episodes.filter(agent=agent, outcome="pass").order_by("pk")
    fetch(f"{booked.get_absolute_url()}seed/", {})
    fetch(f"{judged.get_absolute_url()}override/", {"outcome": "fail", "reason": "It is rude."})
    for path in ("", "failures/?q=a", "export/csv/", "export/chat/", "export/atif/"):
        assert fetch(run.get_absolute_url() + path).getvalue()
    fetch("/leaderboard/publish/?suite=odd", {})

    with tempfile.TemporaryDirectory() as folder:
        (bundle := Path(folder, "bundle")).write_bytes(fetch("/leaderboard/bundle/?suite=odd").getvalue())
        report = import_bundle(bundle, "theirs")
    assert (report.episodes, report.differ) == (6, 0)
    traces = io.BytesIO(fetch(f"{run.get_absolute_url()}export/gaia2/?agent=odd").getvalue())
    traces.name = "traces.zip"
    assert import_traces([traces], TraceImport("traced")).episodes
    server.stop()


def check_sums():
    suite, each = small_suite(2), {"cost": 0.5, "input_tokens": 90, "output_tokens": 10, "calls": 4}
    for outcomes in ("PF", "PE"):
        made_up(suite, {"a": outcomes}, each=each)
    store_tallies()
    [row] = leaderboard(suite)["rows"]
    assert (row["score"]["value"], row["per_episode"]["tokens"], row["failures"]) == (0.5, 100, {"arguments": 1})
    assert row["within"] == {"calls": [[4, approx(2 / 3)]], "cost": [[approx(0.5, rel=0.06), approx(2 / 3)]]}
