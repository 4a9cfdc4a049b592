"""Ends `pytest benchmarks` with one table. pytest-benchmark's own are shown on request."""

import pytest
from threadpoolctl import threadpool_limits

from benchmarks import summary
from fastact.speed.inputs import DTYPES
from fastact.speed.timing import settle_allocator

# Whoever gives one of these wants pytest-benchmark's tables.
TABLE_OPTIONS = ("tables", "compare", "columns", "histogram", "cprofile", "verbose")
MEASURED = pytest.StashKey[list]()
WANTS_TABLES = pytest.StashKey[bool]()


def pytest_addoption(parser):
    group = parser.getgroup("benchmark")
    group.addoption("--benchmark-tables", action="store_true", help="pytest-benchmark's tables too")
    group.addoption("--dtype", action="append", choices=DTYPES, help="of the activations' inputs")


@pytest.fixture(autouse=True, scope="module")
def _one_thread():
    """For fastact, and for the BLAS that sums NumPy's rows."""
    settle_allocator()
    with threadpool_limits(1):
        yield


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
    # A run that is compared with stored ones gets those too, each with the path of its file.
    config.stash[MEASURED] = [run for run in benchmarks if run["path"] is None]
    groups = yield
    return groups if config.stash[WANTS_TABLES] else []


@pytest.hookimpl(trylast=True)
def pytest_terminal_summary(terminalreporter, config):
    for line in summary.lines(config.stash.get(MEASURED, [])):
        terminalreporter.write_line(line)
