"""More than 2³¹ elements. It needs 5 GB, so it runs only with FASTACT_TEST_HUGE=1."""

import os

import numpy as np
import pytest

import fastact as fa

PERIOD = 1021
REPEATS = 2**31 // PERIOD + 1000


def assert_every_row_is(rows, expected):
    for start in range(0, len(rows), 2**14):
        assert (rows[start : start + 2**14].view(np.uint16) == expected.view(np.uint16)).all()


@pytest.mark.skipif(not os.environ.get("FASTACT_TEST_HUGE"), reason="set FASTACT_TEST_HUGE=1")
@pytest.mark.parametrize("threads", [1, 2])
def test_more_than_two_to_the_31_elements(threads, set_threads):
    set_threads(threads)
    row = np.linspace(-4, 4, PERIOD).astype(np.float16)
    rows = np.tile(row, (REPEATS, 1))
    flat, slopes = rows.reshape(-1), np.linspace(1, 2, PERIOD)
    assert flat.size > 2**31

    fa.gelu(flat, out=flat)
    assert_every_row_is(rows, row := fa.gelu(row))
    fa.prelu(rows, slopes, out=rows)
    assert_every_row_is(rows, row := fa.prelu(row, slopes))
    fa.swiglu(flat[::-1], flat[::-1], out=flat[::-1])
    assert_every_row_is(rows, row := fa.swiglu(row, row))
    fa.softmax(rows, out=rows)
    np.testing.assert_allclose(rows[-1], fa.softmax(row), rtol=1e-3, atol=1e-7)

    flat.fill(0)
    flat[[0, 2**31 + 1, -1]] = [-1, -2, -4]
    assert fa.prelu.param_grads(flat, flat)["alpha"] == 21
    flat[-1] = 1000
    fa.softmax(flat, out=flat)
    assert (flat[0], flat[2**31 + 1], flat[-1]) == (0, 0, 1)
