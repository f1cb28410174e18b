"""The replay of one episode, read from its stored steps."""
