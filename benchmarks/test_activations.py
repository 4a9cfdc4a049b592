"""Every form of every catalogue entry beside tuned NumPy.

Each table holds one activation's form, dtype and size, so its two lines are the comparison. Select
with -k, as in `pytest benchmarks -k "gelu and float32 and in_cache"`.
"""

from functools import lru_cache

import pytest

import fastact
from fastact import baselines
from fastact.speed.comparison import contenders
from fastact.speed.inputs import forms
from fastact.speed.timing import settle_allocator

SIZES = {"tiny": 16, "small": 2_000, "in_cache": 60_000, "out_of_cache": 6_000_000}
FORMS = [(name, form) for name, entry in fastact.catalog.items() for form in forms(entry)]
# The two libraries run one after the other, on the same arrays.
shared_contenders = lru_cache(maxsize=1)(contenders)


@pytest.fixture(autouse=True, scope="module")
def _one_thread_like_numpy():
    before = fastact.get_num_threads()
    fastact.set_num_threads(1)
    settle_allocator()
    yield
    fastact.set_num_threads(before)


@pytest.mark.benchmark(max_time=0.01, min_rounds=3, min_time=1e-4)
@pytest.mark.parametrize("library", ["fastact", "numpy"])
@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize(("name", "form"), FORMS)
def test_speed(benchmark, name, form, dtype, size, library):
    if library == "numpy" and baselines.find(name) is None:
        pytest.skip(f"{name} has no NumPy baseline")
    benchmark.group = f"{name} {form}, {dtype}, {SIZES[size]:>9,} elements"
    benchmark(shared_contenders(fastact.catalog[name], form, SIZES[size], dtype)[library])
