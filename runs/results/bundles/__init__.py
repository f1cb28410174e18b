"""Bundles: the episodes behind a leaderboard as one file, which another installation can grade again."""
