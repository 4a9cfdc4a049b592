"""Timing fastact: the method that every benchmark shares, and the comparison with NumPy."""
