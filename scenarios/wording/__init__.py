"""Scenarios and what their calls do, as sentences, a graph and differences, for the library, the editor and replay."""
