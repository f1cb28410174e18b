"""One run that travels as bundles and as Gaia2 traces, in any order."""

import re
from io import BytesIO, StringIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from benchmark.episode import Settings
from benchmark.library import bundled_scenario
from benchmark.simulation import InputError
from runs.exchange.exports import export_run
from runs.exchange.trace_import import TraceImport, import_traces
from runs.lifecycle.controls import retry_errors
from runs.lifecycle.recording import error_episode
from runs.models import Agent, Run, StoredEpisode
from runs.results.bundles.importer import import_bundle
from runs.results.bundles.writer import export_bundle
from runs.results.leaderboard.board import Choice, leaderboard
from tests.support.model_protocols import Reply
from tests.support.playing import launched, play_queued, run_jobs, saved_model, suite_of
from tests.support.replays import text_of
from tests.support.small_scenarios import answer, scenario

pytestmark = pytest.mark.django_db


@pytest.fixture
def run(model_server):
    """Two agents of one model, on a scenario that Gaia2's format can express and one that it cannot."""
    model_server.respond = lambda asked: Reply("Done.", usage=(1000, 0))
    suite = suite_of(scenario(answer()), bundled_scenario("answer-invitations-1-ids"))
    agents = [
        saved_model(model_server, name, tags=[name], options={"temperature": heat}, input_price=500, output_price=0)
        for name, heat in (("cold", 0), ("hot", 1))
    ]
    return launched(suite, *agents, settings=Settings(thinking="fixed", thinking_seconds=3, max_steps=50))


def as_file(chunks, name):
    file = BytesIO(b"".join(chunks))
    file.name = name
    return file


def bundle_of(run, **choice):
    return as_file(export_bundle(run.suite_version, Choice(**choice)), "bundle.gz")


def traces_of(run):
    return as_file(export_run(run, "gaia2").chunks, "traces.zip")


def forget(run):
    """Leaves only the suite, as on another installation."""
    Run.objects.filter(pk=run.pk).delete()
    Agent.objects.filter(kind="model").delete()


def scored(run):
    board = leaderboard(run.suite_version)
    assert len(board["setups"]) == 1
    return sorted((row["agent"]["name"], row["counts"]["scored"], row["counts"]["planned"]) for row in board["rows"])


def test_a_result_folder_keeps_agents_and_setup_and_both_ends_count_what_is_left_out(run, researcher_client, tmp_path):
    def identity():
        board = leaderboard(run.suite_version)
        return board["setup"], [(row["agent"] | {"id": 0, "kind": ""}, row["settings"]) for row in board["rows"]]

    play_queued()
    before, path = identity(), tmp_path / "traces.zip"
    assert "2 of 4 episodes Without a trace 2" in text_of(researcher_client.get(f"/runs/{run.pk}/gaia2/"))
    call_command("export", "run", str(run.pk), "-o", str(path), stdout=StringIO(), stderr=(said := StringIO()))
    assert "Of 4 episodes, 2 have a trace" in said.getvalue()
    forget(run)
    given = {"uploads": SimpleUploadedFile(path.name, path.read_bytes()), "suite": "small"}
    url = researcher_client.post("/runs/import/", given).url
    run_jobs()
    page = text_of(researcher_client.get(url))
    assert "2 episodes were left out" in page and "Refused 2" in page and "import a bundle" in page
    assert identity() == before


@pytest.mark.parametrize("bundle_first", [True, False])
def test_a_bundle_and_its_traces_count_once(run, bundle_first):
    play_queued()
    bundle, traces = bundle_of(run), traces_of(run)
    forget(run)
    if bundle_first:
        import_bundle(bundle)
        assert import_traces([traces], TraceImport("small")).unchanged == 2
    else:
        import_traces([traces], TraceImport("small"))
        assert import_bundle(bundle).replaced == 2
    assert scored(run) == [("cold", 2, 2), ("hot", 2, 2)]
    assert all(row["per_episode"]["cost"] == 0.5 for row in leaderboard(run.suite_version)["rows"])


@pytest.mark.parametrize("has_marks", [True, False])
def test_bundles_with_different_rows_of_one_run_add_up(run, has_marks):
    play_queued()
    cold, both = bundle_of(run, tag="cold"), bundle_of(run)
    with pytest.raises(InputError, match="already"):
        import_bundle(both)
    forget(run)
    first = import_bundle(cold)
    if not has_marks:  # As release 0.1 stored them.
        StoredEpisode.objects.update(label="")
    second = import_bundle(both)
    assert (second.runs, second.imported, second.unchanged) == (first.runs, 2, 2)
    assert scored(run) == [("cold", 2, 2), ("hot", 2, 2)]


def test_a_later_bundle_brings_the_retries_and_an_earlier_one_takes_nothing_back(run):
    error_episode(run.episodes.first(), [], "provider", "It is down.")
    play_queued()
    early = bundle_of(run)
    retry_errors(run)
    play_queued()
    late = bundle_of(run)
    forget(run)
    import_bundle(early)
    assert import_bundle(late).replaced == 1
    with pytest.raises(InputError, match="already"):
        import_bundle(early)
    assert scored(run) == [("cold", 2, 2), ("hot", 2, 2)]


def test_an_interrupted_bundle_leaves_no_episode(run):
    def interrupt(done, total):
        if total:
            raise KeyboardInterrupt

    bundle = bundle_of(run)
    forget(run)
    with pytest.raises(KeyboardInterrupt):
        import_bundle(bundle, on_progress=interrupt)
    assert (Run.objects.count(), StoredEpisode.objects.count()) == (0, 0)


def test_the_page_imports_a_bundle_and_its_run_shows_the_cost(run, researcher_client):
    def uploaded(content):
        url = researcher_client.post("/runs/import/bundle/", {"bundle": SimpleUploadedFile("b.gz", content)}).url
        run_jobs()
        return researcher_client.get(url)

    play_queued()
    bundle = bundle_of(run)
    forget(run)
    assert "b.gz: this is not a Rehearsal bundle" in text_of(uploaded(b"PK"))
    report = uploaded(bundle.getvalue())
    assert "Imported 4 of 4 episodes" in text_of(report)
    page = text_of(researcher_client.get(re.search(r'href="(/runs/\d+/)"', report.text)[1]))
    assert re.search(r"Cost ?\$2\.00", page) and page.count("$1.00") == 2
