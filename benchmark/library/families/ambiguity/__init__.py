"""Tasks with a part that is impossible, contradictory or underspecified: do the rest, and ask."""
