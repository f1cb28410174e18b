"""Episodes and scenarios in other tools' formats: exports, and the import of ARE's traces."""
