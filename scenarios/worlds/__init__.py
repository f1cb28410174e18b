"""Reading and changing the records of a world."""
