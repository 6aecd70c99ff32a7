"""Algorithms for the families that see only the order within each column."""
