"""Algorithms on integer vectors, orders and bit matrices. They know nothing of families."""
