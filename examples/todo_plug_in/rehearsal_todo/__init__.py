"""An example app and agent for Rehearsal."""
