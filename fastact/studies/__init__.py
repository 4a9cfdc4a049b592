"""The experiments, each a function that returns data."""
