"""Hyperplanes in a few of the columns. Each choice of columns is a piece."""
