"""The number of chambers of a hyperplane arrangement."""
