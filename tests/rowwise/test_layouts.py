"""Any axes, strides, alignment, byte order and overlap give the result of contiguous rows."""

import math
import sys
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fastact as fa
from tests import ulp
from tests.activations.test_guard_pages import guarded_page
from tests.activations.test_layouts import OVERLAPS, arranged, dtypes, isas, seeds
from tests.backends import using_isa
from tests.rowwise.forms import FORMS, MASKABLE, assert_close

forms = pytest.mark.parametrize("form", FORMS, ids=str)
shapes = st.lists(
    st.sampled_from([3, 2, 1, 5, 16, 19, 33, 70, 300, 600, 4500]), min_size=1, max_size=4
).filter(lambda shape: math.prod(shape) <= 100_000)


def as_matrix(array, axes, shape):
    """A contiguous copy with one line for each row."""
    if np.shape(array) != tuple(shape):
        return np.array(array, array.dtype.newbyteorder("=")).ravel()
    moved = np.moveaxis(array, axes, range(-len(axes), 0))
    length = math.prod(shape[axis] for axis in axes)
    return np.array(moved, array.dtype.newbyteorder("="), order="C").reshape(-1, length)


def squashed(random, values):
    """The same shape, but broadcast along some axes."""
    index = tuple(slice(1 if random.random() < 0.3 else None) for _ in values.shape)
    return np.broadcast_to(
        arranged(random, values[(*index, ...)], writeable=False)[0], values.shape
    )


@forms
@settings(max_examples=70)
@given(isa_name=isas, element=dtypes, shape=shapes, random=seeds, give_out=st.booleans())
def test_any_layout(form, isa_name, element, shape, random, give_out):
    count = 1 if form.has_labels or random.random() < 0.6 else random.integers(len(shape)) + 1
    axes = tuple(sorted(random.permutation(len(shape))[:count].tolist()))
    axis = axes[0] if form.has_labels else axes
    plain = random.random() < 0.3

    def place(values):
        if plain:
            return values
        may_repeat = random.random() < 0.2 and "from_output" not in form.path
        return (
            squashed(random, values) if may_repeat else arranged(random, values, writeable=False)[0]
        )

    operands = [place(a) for a in form.sample(shape, element, axis, random)]
    params = {}
    if random.random() < 0.6:
        params = {k: squashed(random, a) for k, a in form.parameters(shape, axes, random).items()}
    with using_isa(isa_name):
        expected = form(
            [as_matrix(a, axes, shape) for a in operands],
            **{name: as_matrix(a, axes, shape) if a.ndim else a for name, a in params.items()},
        )
        got, placed = form(operands, axis, **params), []
        if give_out:
            placed = [
                arranged(random, np.zeros_like(r), writeable=True) for r in map(np.asarray, got)
            ]
            got = form(operands, axis, [view for view, _ in placed], **params)
    assert_close([as_matrix(np.asarray(r), axes, shape) for r in got], expected)
    for view, memory in placed:
        view[...] = 0
        assert not memory.any(), "wrote outside out"


@forms
def test_a_leading_axis_whose_stride_is_a_multiple_of_a_page(form, isa, full_dtype, rng):
    """Such tiles are copied, as they would fall into one set of the cache."""
    for x in (np.empty((21, 1024), full_dtype), np.empty((300, 1024), full_dtype)[:, :40]):
        operands = form.sample(x.shape, full_dtype, 0, rng)
        expected = form(operands, 0)
        x[...] = operands[0]
        outs = [None, x][-len(expected) :] if expected[-1].ndim == 2 else None
        assert_close(form([x, *operands[1:]], 0, outs), expected)


def test_none_is_every_axis_and_keepdims_keeps_them(rng):
    x = rng.normal(size=(3, 4, 5))
    assert_close([fa.softmax(x, None)], [fa.softmax(x.ravel()).reshape(x.shape)])
    assert fa.logsumexp(x) == fa.logsumexp(x.ravel())
    kept = fa.logsumexp(x, (0, -1), keepdims=True)
    assert_close([kept], [np.log(np.exp(x).sum((0, 2), keepdims=True))])
    assert_close([fa.logsumexp.backward(x, kept, (0, 2), keepdims=True)], [kept * np.exp(x - kept)])
    assert_close([fa.softmax(x, ())], [np.ones_like(x)])


@forms
@pytest.mark.parametrize("shape", [(70, 3), (70, 13), (700, 100), (3, 9000)], ids=str)
def test_out_may_be_an_input(form, shape, isa, rng):
    for dtype in ulp.DTYPES[:3]:
        for axis in (0, 1):
            operands = form.sample(shape, dtype, axis, rng)
            expected = form(operands, axis)
            for k, operand in enumerate(operands):
                if operand.shape == expected[-1].shape and operand.dtype == dtype:
                    copies = [a.copy() for a in operands]
                    got = form(copies, axis, [None, copies[k]][-len(expected) :])
                    assert got[-1] is copies[k]
                    assert all(map(np.array_equal, got, expected))


@pytest.mark.parametrize("overlap", OVERLAPS)
@pytest.mark.parametrize("place", ["x", "dy", "mask", "scale"])
def test_out_may_overlap_an_input(place, overlap, rng, set_threads):
    set_threads(3)
    shared, out = (
        a[: a.size // 50 * 50].reshape(-1, 50) for a in OVERLAPS[overlap](rng.random(99_000))
    )
    arguments = {name: rng.random(out.shape) for name in ("x", "dy", "mask", "scale")}
    expected = fa.softmax.backward(**arguments | {place: shared.copy()})
    assert_close([fa.softmax.backward(**arguments | {place: shared}, out=out)], [expected])


def test_results_for_each_row_may_overlap_the_rows(rng):
    x = rng.normal(size=(3000, 40))
    expected = fa.logsumexp(x, 1)
    assert_close([fa.logsumexp(x, 1, out=x[::-1, 0])], [expected])
    labels = rng.integers(40, size=3000)
    expected = fa.softmax_cross_entropy(x, labels)
    assert_close([fa.softmax_cross_entropy(x, labels, out=labels.view(float)[::-1])], [expected])


def test_out_may_have_another_float_dtype(rng):
    x = rng.normal(size=(5, 7)).astype(np.float32)
    assert np.array_equal(fa.softmax(x, out=np.empty(x.shape)), fa.softmax(x))


@pytest.mark.skipif(sys.platform == "win32", reason="needs mprotect")
@forms
def test_every_tail_length_beside_a_guard_page(form, isa, rng):
    pages = [guarded_page() for _ in range(6)]

    def against_the_guard(page, values, at_end):
        room = page[page.size - values.nbytes :] if at_end else page[: values.nbytes]
        view = room.view(values.dtype).reshape(values.shape)
        view[...] = values
        return view

    for length in [*range(1, 50), 63, 64, 65, 127, 129]:
        dtype, at_end = ulp.DTYPES[rng.choice([0, 0, 1, 2, 3])], length % 7 != 0
        for rows, axis in [(min(16, 512 // length), 1), (3, 1), (7, 0)][: 3 - (length > 73)]:
            operands = form.sample((rows, length), dtype, axis, rng)
            masks = [rng.random((rows, length)) < 0.8] * (form.name in MASKABLE and rows != 3)
            expected = form(operands, axis, **dict(zip(["mask"], masks, strict=False)))
            arrays = [*operands, *map(np.zeros_like, expected), *masks]
            moved = [against_the_guard(*pair, at_end) for pair in zip(pages, arrays, strict=False)]
            params = {"mask": moved.pop()} if masks else {}
            got = form(moved[: len(operands)], axis, moved[len(operands) :], **params)
            assert [r.tobytes() for r in got] == [r.tobytes() for r in expected]


@forms
@pytest.mark.parametrize(
    ("shape", "axis"),
    [
        ((40_001, 7), 1),
        ((2001, 128), 1),
        ((2, 300_007), 1),
        ((7, 40_001), 1),
        ((9001, 40), 0),
        ((50, 3, 2001), 0),
    ],
    ids=str,
)
def test_threads_do_not_change_the_bits(form, shape, axis, rng, set_threads):
    operands = form.sample(shape, np.float32, axis, rng)
    set_threads(1)
    expected = form(operands, axis)
    for threads in (2, 5):
        set_threads(threads)
        assert all(map(np.array_equal, form(operands, axis), expected))


@forms
@pytest.mark.parametrize("length", [3, 10, 21, 100, 128, 2000, 4500])
def test_a_row_does_not_depend_on_the_batch(form, length, isa, full_dtype, rng):
    operands = form.sample((40_000 // length + 1, length), full_dtype, -1, rng)
    rows = rng.integers(len(operands[0]), size=8)
    operands[0][rows[:3], 1] = np.nan, np.inf, -np.inf
    operands[0][rows[3]] = -np.inf
    whole = form(operands)
    for row in [0, *rows, *(rows[:4] - 1), -1]:
        for alone, got in zip(form([a[row] for a in operands]), whole, strict=True):
            assert np.array_equal(alone, got[row], equal_nan=True)


def test_extra_memory_is_bounded_by_a_tile(dtype):
    x, dy, out = np.ones((3, 2000, 500), dtype)
    labels, mask = np.ones(2000, np.int32), np.zeros(x.shape)
    scales = np.ones(x.shape, ulp.arithmetic_dtype(dtype))
    calls = {
        "in place": lambda: fa.softmax(out, out=out),
        "sliced": lambda: fa.log_softmax(x[:, 1:], out=out[::-1, :-1]),
        "leading axis": lambda: fa.softmax.backward(x, dy, 0, out=dy),
        "whole array": lambda: fa.logsumexp(x[:, ::2]),
        "masked": lambda: fa.softmax(x, scale=2, mask=mask, out=out),
        "scales": lambda: fa.softmax(x, scale=scales, out=out),
        "sparsemax": lambda: fa.sparsemax(x.T, None, out=out.T),
        "with_grad": lambda: fa.softmax_cross_entropy.with_grad(out, labels, out=(None, out)),
    }
    for label, call in calls.items():
        tracemalloc.start()
        call()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak < x.nbytes / 20, label
