"""No tail reads or writes past its array: the next page is forbidden, so that would crash."""

import ctypes
import itertools
import mmap
import sys

import numpy as np
import pytest

import fastact as fa
from tests import samples, ulp
from tests.forms import ELEMENTWISE, POINTWISE, forms_of

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs mprotect")

# Every remainder of eight unrolled vectors of 16, and around larger powers of two.
LENGTHS = [*range(1, 130), 255, 256, 257, 511, 512]
PAGE = mmap.PAGESIZE


def guarded_page():
    memory = np.frombuffer(mmap.mmap(-1, 3 * PAGE), np.uint8)
    for guard in (0, 2 * PAGE):
        address = ctypes.c_void_p(memory.ctypes.data + guard)
        assert ctypes.CDLL(None).mprotect(address, ctypes.c_size_t(PAGE), 0) == 0
    return memory[PAGE : 2 * PAGE]


def filled_pages(count, dtype, rng):
    pages = [guarded_page().view(dtype) for _ in range(count)]
    for page in pages:
        page[:] = samples.ordinary(page.size, dtype, rng)
    return pages


def edge_slices():
    for length in LENGTHS:
        yield slice(None, length)
        yield slice(-length, None)
    for length in LENGTHS[:34]:
        yield slice(2 * length - 2, None, -2)
        yield slice(2 - 3 * length, None, 3)


EDGES = list(edge_slices())


@pytest.mark.parametrize("name", POINTWISE)
def test_every_tail_length_beside_a_guard_page(name, isa, rng):
    for dtype in ulp.DTYPES:
        *operands, first, second = filled_pages(5, dtype, rng)
        for form in forms_of(name):
            outs, inputs = [first, second][: form.outputs], operands[: form.inputs]
            whole, expected = form(inputs), np.empty_like(first)
            for edge in EDGES:
                for out in outs:
                    out.fill(99)
                form([x[edge] for x in inputs], [out[edge] for out in outs])
                for out, right in zip(outs, whole, strict=True):
                    expected.fill(99)
                    expected[edge] = right[edge]
                    if out.tobytes() != expected.tobytes():
                        pytest.fail(f"{form} {dtype} {edge}")


@pytest.mark.parametrize("name", [name for name in ELEMENTWISE if fa.catalog[name].learnable])
def test_array_parameters_beside_a_guard_page(name, isa, full_dtype, rng):
    f, pages = fa.get(name), filled_pages(3, full_dtype, rng)
    for edge, method in itertools.product(EDGES, [f.backward, f.param_grads]):
        operands = [page[edge] for page in pages]
        np.testing.assert_equal(method(*operands), method(*(x.copy() for x in operands)))
