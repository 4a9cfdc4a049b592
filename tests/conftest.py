"""Fixtures shared by the whole suite."""

import numpy as np
import pytest
from hypothesis import HealthCheck, settings

from tests.ulp import DTYPES, FULL_DTYPES

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


def pytest_generate_tests(metafunc):
    if "isa" in metafunc.fixturenames:
        import fastact as fa

        metafunc.parametrize("isa", fa.info().available_isas, indirect=True)


@pytest.fixture
def isa(request):
    """Run the test once on each back end that this machine has."""
    from tests.backends import using_isa

    with using_isa(request.param):
        yield request.param


@pytest.fixture(params=DTYPES, ids=str)
def dtype(request):
    """float32, float64, float16 and bfloat16."""
    return request.param


@pytest.fixture(params=FULL_DTYPES, ids=str)
def full_dtype(request):
    """float32 and float64."""
    return request.param


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def set_threads():
    """`fa.set_num_threads`, undone after the test."""
    import fastact as fa

    before = fa.get_num_threads()
    yield fa.set_num_threads
    fa.set_num_threads(before)
