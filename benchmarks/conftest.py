"""Keeps pytest-benchmark's tables narrow enough to read."""

import pytest


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config):
    if config.option.benchmark_columns is None:
        config.option.benchmark_columns = ["min", "median", "rounds"]
