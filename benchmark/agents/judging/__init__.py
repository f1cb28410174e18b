"""A model as the judge, and a test of how well it judges."""
