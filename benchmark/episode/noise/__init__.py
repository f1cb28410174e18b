"""Noise: failing calls, renamed tools and background events. All are seeded, and none changes what is correct."""
