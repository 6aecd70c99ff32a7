"""The kernels of csrc/orders."""
