"""Benchmarks: `pytest benchmarks` against NumPy, `python -m benchmarks.peers` against the rest."""
