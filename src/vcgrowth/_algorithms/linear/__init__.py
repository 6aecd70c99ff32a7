"""Chambers of integer vectors: the sign patterns of w·v that have no zero."""
