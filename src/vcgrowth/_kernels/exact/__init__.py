"""The kernels of csrc/exact."""
