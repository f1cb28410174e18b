"""The pages on which scenarios are written, shown by hand, proved and published."""
