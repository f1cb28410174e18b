"""A run from its launch to its end: the queue, claims and leases, recording, controls and progress."""
