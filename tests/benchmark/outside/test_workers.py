"""Real worker processes on real systems."""

import json

from tests.benchmark.outside.test_calendar_gym import imported
from tests.support.model_protocols import Reply
from tests.support.outside.gym import Gym
from tests.support.outside.systems import TOKEN, served
from tests.support.waiting import wait_until


def test_workers_share_a_system_in_turns_and_never_resume_on_it(new_installation, notes, stock_openenv, model_server):
    gym = Gym()
    with served(gym.app) as gym_url, new_installation(REHEARSAL_LEASE_SECONDS="2") as installation:
        (installation.folder / "trips.json").write_text(json.dumps(imported().to_json()))
        installation.python(f"""
            from pathlib import Path
            import benchmark
            from benchmark.scenario import Scenario
            from tests.support.outside.systems import registered
            from tests.support.playing import suite_of

            def on(system, tool, **args):
                reference = [{{"id": "only", "tool": f"{{system}}__{{tool}}", "args": args}}]
                document = {{"name": system.name, "start": "2026-03-02T09:00", "task": "Go.", "reference": reference}}
                return Scenario.from_json({{**document, "outside": system.in_a_document()}})

            registered("gym", "calendar_gym", {gym_url!r})
            counting = on(registered("count", "openenv", "{stock_openenv}/tools"), "add", amount=5)
            suite_of(counting, benchmark.load("trips.json"), name="turns")
            suite_of(on(registered("notes", "mcp", {notes.url!r}, {TOKEN!r}), "notes_add", text="Tea"), name="notes")
        """)
        add = Reply(calls=[("notes__notes_add", {"text": "Tea"})])
        model_server.script(add, Reply(calls=[("notes__echo", {"text": "a", "seconds": 60})]))
        model = "--agent", "openai:scripted", "--base-url", model_server.url
        run = installation.json("evaluate", "--suite", "notes", *model, "--no-wait")["run"]
        doomed = installation.start("worker")
        wait_until(lambda: len(model_server.requests) == 2, 60)
        doomed.kill()

        installation.start("worker")
        report = installation.json("evaluate", "--suite", "turns", "--agent", "reference", "--repeats", 3)
        assert (report["passed"], report["failed"], report["errored"], gym.most_at_once) == (3, 3, 0, 1)
        assert installation.json("resume", run)["errored"] == 1
        assert (len(model_server.requests), notes.kept) == (2, ["Tea"])
