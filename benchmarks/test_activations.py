"""Every form of every catalogue entry beside tuned NumPy.

Select with -k, as in `pytest benchmarks -k "gelu and in_cache"`. `--dtype float64`, which may be
repeated, replaces float32.
"""

from functools import lru_cache

import pytest

import fastact
from fastact.speed.comparison import contenders
from fastact.speed.inputs import dtype_named, forms, in_rows

SIZES = {"tiny": 16, "in_cache": 60_000, "out_of_cache": 6_000_000}
FORMS = [(name, form) for name, entry in fastact.catalog.items() for form in forms(entry)]
# The two libraries run one after the other, on the same arrays.
shared_contenders = lru_cache(maxsize=1)(contenders)


@pytest.mark.benchmark(max_time=0.01, min_rounds=3, min_time=1e-4)
@pytest.mark.parametrize("library", ["fastact", "numpy"])
@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize(("name", "form"), FORMS)
def test_speed(benchmark, name, form, activation_dtype, size, library):
    rows, length = in_rows(SIZES[size])
    elements, dtype = rows * length, dtype_named(activation_dtype)
    calls = shared_contenders(fastact.catalog[name], form, elements, dtype)
    assert "numpy" in calls, f"{name} has no NumPy baseline"
    benchmark.group = f"{name} {form}, {dtype}, {elements:>9,} elements"
    benchmark.extra_info.update(
        name=name, form=form, dtype=dtype.name, size=elements, library=library
    )
    benchmark(calls[library])
