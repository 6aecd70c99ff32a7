"""Axis-parallel decision trees. docs/algorithms/trees.md has the proofs."""
