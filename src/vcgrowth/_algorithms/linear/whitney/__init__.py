"""The Whitney numbers of an arrangement, over the rationals or a real quadratic field."""
