"""Scenario families. Each module of each folder here is found without being listed; the folder is its group."""
