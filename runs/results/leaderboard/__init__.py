"""Leaderboards: from the episodes of a suite version to rows, ranks and charts."""
