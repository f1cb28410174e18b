"""Scores over many episodes: leaderboards, comparisons, publishing and bundles."""
