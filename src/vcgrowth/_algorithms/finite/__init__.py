"""Finite systems: N rules on n items, as a sparse 0/1 matrix with a row for each rule."""
