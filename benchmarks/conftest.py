"""Ends `pytest benchmarks` with one table. pytest-benchmark's own are shown on request."""

import pytest

from benchmarks import summary
from fastact.speed.inputs import DTYPES

# Whoever gives one of these wants pytest-benchmark's tables.
TABLE_OPTIONS = ("tables", "compare", "columns", "histogram", "verbose")
MEASURED = pytest.StashKey[list]()
WANTS_TABLES = pytest.StashKey[bool]()


def pytest_addoption(parser):
    group = parser.getgroup("benchmark")
    group.addoption("--benchmark-tables", action="store_true", help="pytest-benchmark's tables too")
    group.addoption("--dtype", action="append", choices=DTYPES, help="of the activations' inputs")


def pytest_generate_tests(metafunc):
    if "activation_dtype" in metafunc.fixturenames:
        metafunc.parametrize("activation_dtype", metafunc.config.option.dtype or ["float32"])


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config):
    wanted = any(getattr(config.option, f"benchmark_{name}") for name in TABLE_OPTIONS)
    config.stash[WANTS_TABLES] = wanted
    if config.option.benchmark_columns is None:
        config.option.benchmark_columns = ["min", "median", "rounds"]


@pytest.hookimpl(wrapper=True)
def pytest_benchmark_group_stats(config, benchmarks):
    # A run that is compared with stored ones gets those too, each with its file as the source.
    config.stash[MEASURED] = [run for run in benchmarks if run["source"] == "NOW"]
    groups = yield
    return groups if config.stash[WANTS_TABLES] else []


@pytest.hookimpl(trylast=True)
def pytest_terminal_summary(terminalreporter, config):
    for line in summary.lines(config.stash.get(MEASURED, [])):
        terminalreporter.write_line(line)
