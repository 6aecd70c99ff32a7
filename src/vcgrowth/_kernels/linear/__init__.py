"""The kernels of csrc/linear."""
