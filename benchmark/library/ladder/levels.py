"""What each level asks. The work per minute about doubles every two levels, and tickets arrive for about a minute."""

import re
from typing import NamedTuple


class Level(NamedTuple):
    """items:    how many tickets need a decision.
    gap:      the mean seconds between two of them.
    deadline: the seconds that there are for each.
    depth:    from 1 to 5, how many of a post's rules apply, and how much there is to keep track of.
    """

    number: int
    items: int
    gap: float
    deadline: int
    depth: int


# On the token clock, merely writing a decision takes about as long as the last gap.
_FIRST_GAP, _LAST_GAP = 15, 0.5
LEVELS = {
    number: Level(number, items, _FIRST_GAP * (_LAST_GAP / _FIRST_GAP) ** ((number - 1) / 9), deadline, depth)
    for number, (items, deadline, depth) in enumerate(
        zip(
            (4, 6, 8, 12, 19, 28, 42, 64, 100, 120),
            (120, 100, 80, 60, 50, 40, 30, 22, 16, 14),
            (1, 1, 2, 2, 3, 3, 4, 4, 5, 5),
            strict=True,
        ),
        1,
    )
}


def split_of_level(level: int) -> str:
    """The name of the split that holds a level's shifts."""
    return f"level-{level}"


def level_of_split(name: str) -> int | None:
    """None for a split that is no level."""
    found = re.fullmatch(r"level-([1-9]\d?)", name)
    return int(found[1]) if found else None
