"""Checks on free text: typed values by rule, and meaning by a judge."""
