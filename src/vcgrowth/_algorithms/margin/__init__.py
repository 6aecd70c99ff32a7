"""Hyperplanes that keep a margin from every point. docs/algorithms/margin.md has the methods."""
