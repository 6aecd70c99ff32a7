"""The subsets that convex sets cut out. docs/algorithms/convex.md has the methods."""
