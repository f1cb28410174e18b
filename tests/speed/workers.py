"""Episodes of the `reference` baseline through Celery, embedded and on PostgreSQL with Redis."""

from contextlib import ExitStack

from tests.speed.rows import Row
from tests.support.installation import team_variables
from tests.support.servers import Postgres, Redis

EPISODES, REPEATS = 3360, 12


def workers(bench):
    with bench.installation() as installation:
        yield _one_then_two(installation, "embedded")
    with ExitStack() as stack:
        postgres, redis = _running(Postgres(), stack), _running(Redis(), stack)
        with bench.installation(**team_variables(postgres, redis, postgres.create_database())) as installation:
            yield _one_then_two(installation, "on PostgreSQL with Redis")


def _running(server, stack):
    stack.callback(server.remove)
    server.start()
    return server


def _one_then_two(installation, where):
    one, two = (_with_new_workers(installation, count) for count in (1, 2))
    figure = f"one worker {one:.1f} s ({EPISODES / one:.0f} a second); two {two:.1f} s ({EPISODES / two:.0f} a second)"
    return Row(f"{EPISODES:,} `reference` episodes, {where}", figure, "two beat one", two < one)


def _with_new_workers(installation, count):
    """New, so that none has a world in its cache from the run before."""
    started = [installation.worker() for _ in range(count)]
    seconds, episodes = installation.call("inside.run_seconds", "core", REPEATS)
    assert episodes == EPISODES
    for worker in started:
        worker.stop()
    return seconds
