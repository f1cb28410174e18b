"""The lines in which a worker plays the episode with a model behind HTTP."""

from tests.speed import chores
from tests.speed.measuring import cpu_seconds
from tests.speed.rows import Row, ms, size
from tests.speed.slow_model import slow_model
from tests.support import gaia2

AT_ONCE, SECONDS_A_CALL, LEAST_SHARE = 50, 1, 0.85
STORED_EPISODES = 20
SHORT = [gaia2.user("Look around, and say when you are done."), gaia2.reply("r", ["u"])]


def concurrency(bench):
    """Short episodes too, because starting and grading one costs more than a call."""
    short = chores.write(bench.folder / "short.json", SHORT)
    loads = [(bench.file, chores.calls(), AT_ONCE), (short, chores.calls(SHORT, 2), 5 * AT_ONCE)]
    for where, installation in bench.both_installations():
        with installation, slow_model() as model:
            worker = installation.worker()
            for load in loads:
                yield _at_once(where, installation, worker, model, *load)


def _at_once(where, installation, worker, model, file, calls, episodes):
    installation.manage("import_scenarios", file, "--suite", file.stem)
    model.calls, model.seconds = calls, 0
    installation.call("inside.run_seconds", file.stem, 1, model.url, AT_ONCE)
    model.seconds, before = SECONDS_A_CALL, cpu_seconds(worker.pid)
    seconds, _ = installation.call("inside.run_seconds", file.stem, episodes, model.url, AT_ONCE)
    made = episodes * len(calls)
    share, each = made * SECONDS_A_CALL / AT_ONCE / seconds, (cpu_seconds(worker.pid) - before) / made
    return Row(
        f"{AT_ONCE} at once, {SECONDS_A_CALL} s a call: {episodes} episodes of {len(calls)} calls, {where}",
        f"{share:.0%} of the ideal; {ms(each)} of worker CPU a call",
        f"{LEAST_SHARE:.0%}",
        share >= LEAST_SHARE,
    )


def storage(bench):
    with bench.installation() as installation, slow_model() as model:
        model.calls, model.seconds = chores.calls(), 0
        empty = installation.call("inside.database_bytes")
        installation.manage("import_scenarios", bench.file, "--suite", "chores")
        imported = installation.call("inside.database_bytes")
        installation.worker()
        installation.call("inside.run_seconds", "chores", STORED_EPISODES, model.url, AT_ONCE)
        each = (installation.call("inside.database_bytes") - imported) / STORED_EPISODES
    trace = bench.are.trace
    ours = f"{size(each)}, and {size(imported - empty)} once for the world"
    figure = f"1/{trace / each:.0f}: {ours}; ARE's trace {size(trace)}"
    yield Row("Storage for the episode", figure, "1/10", each <= trace / 10)
