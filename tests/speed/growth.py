"""A world, a trajectory and an import of the usual size, and of ten times that."""

import tracemalloc
from functools import partial
from statistics import median

import benchmark
from tests.speed import chores
from tests.speed.measuring import cost, cpu_times_by_turns, in_new_process
from tests.speed.rows import Row, ms, size
from tests.support import gaia2

SIZES = (1, 10)
ABOUT_TEN = 12
TRIES = 3
FILES_A_WORLD = 4


def world(bench):
    files = [chores.write(bench.folder / f"world-{scale}.json", scale=scale) for scale in SIZES]
    costs = [[in_new_process(_load_and_play, file) for _ in range(TRIES)] for file in files]
    medians = [[median(figures) for figures in zip(*tries, strict=True)] for tries in costs]
    yield _row("A world ten times as large, loaded and played", *medians)


def trajectory(bench):
    for policy in ("gaia2", "strict"):
        episodes = [_episode_of(bench, rounds, policy) for rounds in SIZES]
        costs = zip(cpu_times_by_turns(episodes, 5 * TRIES), map(_peak_allocation, episodes), strict=True)
        yield _row(f"A trajectory ten times as long, graded by `{policy}` and serialised", *costs)


def imports(bench):
    yield _row("An import of ten times as many files and worlds", *(_import_worlds(bench, n) for n in SIZES))


def _row(work, usual, large):
    time, memory = (after / before for before, after in zip(usual, large, strict=True))
    figure = (
        f"{time:.1f}x the time ({ms(usual[0])} to {ms(large[0])}); "
        f"{memory:.1f}x the memory ({size(usual[1])} to {size(large[1])})"
    )
    return Row(work, figure, f"about 10x (at most {ABOUT_TEN}x)", max(time, memory) <= ABOUT_TEN)


def _load_and_play(path):
    return cost(lambda: chores.through_the_loop(benchmark.load(path), chores.calls()))


def _episode_of(bench, rounds, policy):
    """The reference grows with the trajectory, so that matching has more to do as well."""
    writes = [event for number in range(rounds) for event in _round_of_writes(number)]
    events = [gaia2.user("Do the listed chores."), *writes, gaia2.reply("r", [event["event_id"] for event in writes])]
    scenario = benchmark.load(chores.write(bench.folder / f"rounds-{rounds}.json", events))
    return partial(chores.through_the_loop, scenario, chores.calls(events, chores.USUAL_READS * rounds), policy)


def _peak_allocation(episode):
    """It is too little to show in the resident size."""
    tracemalloc.start()
    episode()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak


def _round_of_writes(number):
    guest = number + 1
    writes = {
        "Emails__send_email": {"recipients": [f"p{guest}@example.com"], "subject": "Plan", "content": "See you."},
        "Calendar__add_calendar_event": gaia2.booking(f"Lunch {number}", "12:00", "13:00", guest),
        "Calendar__delete_calendar_event": {"event_id": f"e{number}"},
        "RentAFlat__save_apartment": {"apartment_id": f"a{number}"},
        "Shopping__add_to_cart": {"item_id": f"i{number}_0", "quantity": 2},
        "Contacts__edit_contact": {"contact_id": f"c{guest}", "updates": {"age": 99}},
        "Messages__send_message": {"user_id": f"+1555{guest:07d}", "content": "Lunch is booked."},
    }
    return [gaia2.oracle(f"{tool}-{number}", ["u"], tool, **args) for tool, args in writes.items()]


def _import_worlds(bench, worlds):
    folder = bench.folder / f"import-{worlds}"
    for number in range(worlds * FILES_A_WORLD):
        chores.write(folder / f"chores-{number}.json", seed=number % worlds)
    with bench.installation() as installation:
        return installation.call("inside.import_cost", str(folder), worlds * FILES_A_WORLD)
