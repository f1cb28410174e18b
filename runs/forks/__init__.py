"""Other ways on from a step of an episode."""
