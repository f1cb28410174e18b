"""What people do with a stored episode: replay it, fork it, review it and regrade it."""
