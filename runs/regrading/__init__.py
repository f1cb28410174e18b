"""Grading stored episodes again, with no agent call."""
