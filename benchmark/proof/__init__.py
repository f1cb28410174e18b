"""The trials that test a scenario: what should pass does, and what should fail does."""

from benchmark.proof.proof import Proof, Trial, prove

__all__ = ["Proof", "Trial", "prove"]
