"""What each level asks. The work per minute doubles every two levels, and a shift lasts about 100 seconds."""

import re
from typing import NamedTuple


class Level(NamedTuple):
    """items:    how many tickets need a decision.
    gap:      the mean seconds between two of them.
    deadline: the seconds that there are for each.
    depth:    from 1 to 4, how many of a post's rules apply.
    """

    number: int
    items: int
    gap: float
    deadline: int
    depth: int


# At the top there is a ticket a second. Any faster, and a script that takes a second a call could not pass.
LEVELS = {
    number: Level(number, items, 2 ** ((10 - number) / 2), deadline, depth)
    for number, (items, deadline, depth) in enumerate(
        zip(
            (4, 6, 8, 12, 17, 24, 34, 48, 70, 100),
            (120, 100, 80, 60, 50, 40, 30, 24, 18, 15),
            (1, 1, 2, 2, 3, 3, 4, 4, 4, 4),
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
