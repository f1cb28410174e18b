"""The world at a step, drawn as apps. Each drawing sends a page of records, however many there are."""
