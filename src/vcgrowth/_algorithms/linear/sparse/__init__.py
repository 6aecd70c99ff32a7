"""Hyperplanes in a few of the columns. Each choice of k among the m columns is a piece."""
