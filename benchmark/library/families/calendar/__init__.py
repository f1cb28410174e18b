"""Tasks for the calendar API, each in a pair: one gives ids, and one everyday words."""
