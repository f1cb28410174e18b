"""Agents, runs, episodes and verdicts, with the workers that play them and the pages that show them."""
