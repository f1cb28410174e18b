"""Each scenario's episodes, summed over many tallies."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from runs.leaderboard.tallies import Tally

_NONE = np.iinfo(np.int64).max


class Cell(NamedTuple):
    """The episodes of one scenario in one split, with the id of the first of each kind."""

    passed: int
    failed: int
    errored: int
    first_passed: int | None
    first_failed: int | None
    first: int

    @property
    def scored(self) -> int:
        return self.passed + self.failed


def cells_of(tallies: Sequence[Tally]) -> dict[tuple[int, int], Cell]:
    """By the ids of the split and the scenario version."""
    numbers = np.fromiter(chain.from_iterable(tally.cells for tally in tallies), np.int64)
    rows = numbers.reshape(-1, 2 + len(Cell._fields))
    rows = rows[np.lexsort((rows[:, 1], rows[:, 0]))]
    starts = np.flatnonzero(np.diff(rows[:, :2], axis=0, prepend=-1).any(axis=1))
    counts = np.add.reduceat(rows[:, 2:5], starts)
    firsts = np.minimum.reduceat(np.where(rows[:, 5:], rows[:, 5:], _NONE), starts)
    return {
        (split, version): Cell._make([*counted, *(None if first == _NONE else first for first in ids)])
        for (split, version), counted, ids in zip(
            rows[starts, :2].tolist(), counts.tolist(), firsts.tolist(), strict=True
        )
    }
