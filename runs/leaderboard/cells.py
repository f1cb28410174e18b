"""Each scenario's episodes. They are kept as one flat list of numbers, which is quick to read and to add up."""

from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

import numpy as np

_NONE = np.iinfo(np.int64).max


class Cell(NamedTuple):
    """The episodes of one scenario in one split, with the id of the first of each kind, or 0."""

    passed: int
    failed: int
    errored: int
    first_passed: int
    first_failed: int
    first: int

    @property
    def scored(self) -> int:
        return self.passed + self.failed


_WIDTH = 2 + len(Cell._fields)
"""The ids of the split and the scenario version come before each cell."""


def cells_in(flat: list[int]) -> dict[tuple[int, int], Cell]:
    return {(flat[n], flat[n + 1]): Cell._make(flat[n + 2 : n + _WIDTH]) for n in range(0, len(flat), _WIDTH)}


def merged_cells(lists: Iterable[list[int]]) -> list[int]:
    rows = np.fromiter(chain.from_iterable(lists), np.int64).reshape(-1, _WIDTH)
    rows = rows[np.lexsort((rows[:, 1], rows[:, 0]))]
    starts = np.flatnonzero(np.diff(rows[:, :2], axis=0, prepend=-1).any(axis=1))
    counts = np.add.reduceat(rows[:, 2:5], starts)
    firsts = np.minimum.reduceat(np.where(rows[:, 5:], rows[:, 5:], _NONE), starts)
    return list(np.hstack([rows[starts, :2], counts, np.where(firsts == _NONE, 0, firsts)]).ravel().tolist())
