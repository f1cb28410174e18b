"""Scenarios and suites at secret URLs, for agents that play from outside."""
