// The replay.
