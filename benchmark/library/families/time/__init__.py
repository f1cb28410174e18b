"""Tasks against the clock. Each states its windows, and none allows 40 seconds for every step."""
