"""Slow, plain and independent of the library: what its fast paths are tested against."""
