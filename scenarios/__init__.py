"""Worlds, scenarios, versions and suites, with the pages that author them."""
