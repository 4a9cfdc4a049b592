"""A result has the same bits at any position, strides, alignment, byte order, overlap or size."""

import itertools
import math
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fastact as fa
from tests import samples, ulp
from tests.backends import using_isa
from tests.forms import POINTWISE, forms_of

LARGE = 400_009
# One of each arity and cost, for the tests that need large arrays.
LARGE_FORMS = [*forms_of("relu")[::2], *forms_of("elu")[::2], *forms_of("geglu")]

isas = st.sampled_from(fa.info().available_isas)
dtypes = st.sampled_from(ulp.DTYPES)
seeds = st.integers(0, 2**32).map(np.random.default_rng)
shapes = st.lists(
    st.sampled_from([1, 2, 3, 5, 17, 33, 70, 128, 300, 1024, 1100, 9000, 0]), max_size=4
).filter(lambda shape: math.prod(filter(None, shape)) <= 30_000)


def arranged(rng, values, *, writeable):
    """A copy of `values` with random steps, axis order, alignment and byte order."""
    dtype = values.dtype
    if dtype.kind == "f" and rng.random() < 0.2:
        dtype = dtype.newbyteorder()
    order, steps = rng.permutation(values.ndim), rng.choice([1, 1, 1, -1, 2, -3], values.ndim)
    if rng.random() < 0.5:
        order = np.sort(order)
    lengths = np.array(values.shape, int)[order]
    padded = lengths * np.abs(steps) + rng.integers(2, size=values.ndim)
    offset = rng.integers(64) * (1 if rng.random() < 0.2 else dtype.itemsize)
    memory = np.zeros(offset + padded.prod() * dtype.itemsize, np.uint8)
    view = memory[offset:].view(dtype).reshape(padded)
    view = view[(*(slice(None, None, step) for step in steps), ...)]
    view = view[(*map(slice, lengths), ...)].transpose(np.argsort(order))
    view[...] = values
    view.flags.writeable = writeable
    return view, memory


def contiguous_results(form, operands):
    operands = np.broadcast_arrays(*operands[: form.inputs])
    flat = [np.array(x, x.dtype.newbyteorder("="), order="C").ravel() for x in operands]
    return [result.reshape(operands[0].shape) for result in form(flat)]


@pytest.mark.parametrize("name", POINTWISE)
@settings(max_examples=25)
@given(isa_name=isas, element=dtypes, shape=shapes, random=seeds, give_out=st.booleans())
def test_any_layout(name, isa_name, element, shape, random, give_out):
    def operand(may_shrink):
        own_shape = [min(length, 1) if random.random() < 0.2 else length for length in shape]
        view, _ = arranged(random, samples.mixed(own_shape, element, random), writeable=False)
        return view if may_shrink and random.random() < 0.5 else np.broadcast_to(view, shape)

    operands, blank = [operand(False), operand(True), operand(True)], np.zeros(shape, element)
    with using_isa(isa_name):
        for form in forms_of(name):
            placed = [arranged(random, blank, writeable=True) for _ in range(form.outputs)]
            results = form(operands, [view for view, _ in placed] if give_out else None)
            for got, expected in zip(results, contiguous_results(form, operands), strict=True):
                ulp.assert_same_bits(got, expected, str(form))
            for view, memory in placed:
                view[...] = 0
                assert not memory.any(), f"{form} wrote outside out"


@pytest.mark.parametrize("name", POINTWISE)
@settings(max_examples=25)
@given(isa_name=isas, element=dtypes, side=st.sampled_from([1, 2, 5, 9, 24, 70]), random=seeds)
def test_any_overlap(name, isa_name, element, side, random):
    def window(memory):
        step, start = random.choice([1, 1, 1, -1, 2]), random.choice([0, 0, 1, 2, 15, 16, 33])
        square = memory[start : start + side * side * abs(step)][::step].reshape(side, side)
        return square.T if random.random() < 0.2 else square

    with using_isa(isa_name):
        for form in forms_of(name):
            memories = samples.ordinary((form.outputs, 2 * side * side + 33), element, random)
            operands = [window(memories[random.integers(form.outputs)]) for _ in range(3)]
            expected = contiguous_results(form, operands)
            ulp.assert_same_bits(form(operands, [*map(window, memories)]), expected, str(form))


# Rows shorter and longer than a vector, a block and a tile, and whole numbers of them or not.
ROW_LENGTHS = [7, 16, 49, 64, 65, 100, 128, 256, 511, 513, 1023, 1024, 1025, 2500, 4096, 4100, 9000]
channel_shapes = st.builds(
    lambda outer, row: [*outer, row],
    st.lists(st.sampled_from([3, 2, 1, 8, 33, 200]), max_size=3),
    st.sampled_from([*ROW_LENGTHS, 2, 3]),
).filter(lambda shape: math.prod(shape) <= 300_000)


def channel_operands(random, shape, dtype):
    """x, dy, and slopes that vary along some of the axes, each in a layout of its own."""
    slope_shape = [length if random.random() < 0.5 else 1 for length in shape]
    slopes = random.integers(1, 9, slope_shape[random.integers(len(shape)) :]) / 4
    # Small whole numbers keep every product and sum exact.
    x, dy = random.integers(-4, 5, (2, *shape)).astype(dtype)
    values = (x, dy, slopes.astype(random.choice([np.float32, np.float64])))
    return [arranged(random, v, writeable=False)[0] if random.random() < 0.5 else v for v in values]


@settings(max_examples=800)
@given(isa_name=isas, element=dtypes, shape=channel_shapes, random=seeds, threads=st.integers(1, 3))
def test_any_layout_of_parameters(isa_name, element, shape, random, threads, set_threads):
    set_threads(threads)
    x, dy, slopes = channel_operands(random, shape, element)
    wide_x, wide_dy = x.astype(float), dy.astype(float)
    with using_isa(isa_name):
        dx = fa.prelu.backward(x, dy, slopes)
        clipped = fa.hard_tanh(x, -1, slopes)
        dslopes = fa.prelu.param_grads(x, dy, slopes)["alpha"]
    assert np.array_equal(dx, (wide_dy * np.where(wide_x > 0, 1, slopes)).astype(element))
    assert np.array_equal(clipped, np.clip(wide_x, -1, slopes).astype(element))
    owner = np.broadcast_to(np.arange(slopes.size).reshape(slopes.shape), shape)
    sums = np.bincount(owner.ravel(), (np.minimum(wide_x, 0) * wide_dy).ravel())
    assert np.array_equal(dslopes, sums.reshape(slopes.shape))


OVERLAPS = {
    "same": lambda m: (m, m),
    "out one behind": lambda m: (m[1:], m[:-1]),
    "out one ahead": lambda m: (m[:-1], m[1:]),
    "out far behind": lambda m: (m[5000:], m[:-5000]),
    "out far ahead": lambda m: (m[:-5000], m[5000:]),
    "backwards, out behind": lambda m: (m[-2::-1], m[:0:-1]),
    "reversed": lambda m: (m, m[::-1]),
    "packing": lambda m: (m[::2], m[: (m.size + 1) // 2]),
    "spreading": lambda m: (m[: (m.size + 1) // 2], m[::2]),
    "interleaved": lambda m: (m[:-1:2], m[1::2]),
    "first element of out": lambda m: (np.broadcast_to(m[:1], m.shape), m),
}


class Subclass(np.ndarray):
    """Goes through NumPy's ufunc machinery, where a plain array takes a direct route."""


@pytest.mark.parametrize("array_type", [np.ndarray, Subclass])
@pytest.mark.parametrize("overlap", OVERLAPS)
@pytest.mark.parametrize("form", LARGE_FORMS, ids=str)
def test_overlap_of_large_arrays_on_threads(form, overlap, array_type, rng, set_threads):
    set_threads(3)
    values = rng.standard_normal(LARGE, np.float32).view(array_type)
    for position in range(form.inputs):
        shared, out = OVERLAPS[overlap](values.copy())
        operands = [shared if i == position else values[: out.size] for i in range(form.inputs)]
        expected = contiguous_results(form, operands)
        got = form(operands, [np.empty_like(out), out][-form.outputs :])
        assert np.array_equal(got, expected), position


def test_out_may_overlap_a_parameter(isa, rng):
    x, memory = -rng.random(5000), rng.random(5001)
    for alpha in (memory[:-1], memory[1:], memory[1:2], memory[7:8].reshape(())):
        expected = fa.prelu(x, alpha.copy())
        ulp.assert_same_bits(fa.prelu(x, alpha, out=memory[1:]), expected)


def test_out_may_be_the_same_memory_in_another_dtype(rng):
    wide = rng.normal(size=5000)
    narrow = wide.view(np.float32)[:5000]
    expected = fa.gelu(wide).astype(np.float32)
    ulp.assert_same_bits(fa.gelu(wide, out=narrow), expected)
    ulp.assert_same_bits(fa.relu(narrow, out=wide), fa.relu(expected).astype(np.float64))


@pytest.mark.parametrize("name", POINTWISE)
def test_an_element_does_not_depend_on_its_neighbours(name, isa, rng):
    for dtype, form in itertools.product(ulp.DTYPES, forms_of(name)):
        # Sorted, most vectors hold only ordinary numbers; shuffled, almost none does.
        operands = samples.mixed((3, 1000), dtype, rng)
        order = np.argsort(np.abs(ulp.cast(operands[0], np.float64)))
        shuffled = np.array(form(list(operands)))
        ulp.assert_same_bits(form(list(operands[:, order].copy())), shuffled[:, order], str(form))
        alone = [form(list(operands[:, index])) for index in range(20)]
        ulp.assert_same_bits(np.transpose(alone), shuffled[:, :20], str(form))


@pytest.mark.parametrize("name", POINTWISE)
def test_size_and_threads_do_not_change_the_bits(name, dtype, rng, set_threads):
    set_threads(3)
    pattern = samples.mixed((3, 1009), dtype, rng)
    operands = list(np.tile(pattern, 300))
    for form in forms_of(name):
        for got, expected in zip(form(operands), form(list(pattern)), strict=True):
            repeats = got.view(f"u{dtype.itemsize}").reshape(300, -1)
            real = ~np.isnan(ulp.cast(expected, np.float64))
            assert not ((repeats != ulp.bits(expected)) & real).any(), str(form)


@pytest.mark.parametrize("form", LARGE_FORMS[2:], ids=str)
def test_arrays_larger_than_the_cache(form, dtype, rng, set_threads):
    """These take another path, with streaming stores."""
    set_threads(2)
    pattern, repeats = samples.ordinary(1009, dtype, rng), 40_000 // dtype.itemsize
    x = np.tile(pattern, repeats)
    outs = [np.empty(x.size + shift, dtype)[shift:] for shift in (1, 6)[: form.outputs]]
    for got, expected in zip(form([x] * 3, outs), form([pattern] * 3), strict=True):
        assert (got.view(f"u{dtype.itemsize}").reshape(repeats, -1) == ulp.bits(expected)).all()


@pytest.mark.parametrize("row", [100, 1024, 5000])
def test_channels_of_an_array_larger_than_the_cache(row, isa, rng):
    x = np.tile(-rng.random(row, np.float32), (5_000_000 // row, 1))
    for slopes in (rng.random(row, np.float32), rng.random((len(x), 1), np.float32)):
        assert np.array_equal(fa.prelu(x, slopes), x * slopes)


def test_extra_memory_is_bounded_by_a_tile(dtype):
    x, dy, out = np.ones((3, 2000, 1000), dtype)
    slopes = np.full(1000, 0.1)
    calls = {
        "disjoint": lambda: fa.gelu(x, out=out),
        "in place": lambda: fa.gelu.backward(x, dy, out=dy),
        "strided": lambda: fa.gelu(x[:, ::2], out=out[::-1, :500]),
        "strided in place": lambda: fa.gelu(out[:, :700], out=out[:, :700]),
        "transposed": lambda: fa.gelu(x.reshape(1000, 2000).T, out=out),
        "per channel": lambda: fa.prelu(x, slopes, out=out),
        "halves": lambda: fa.swiglu(x[:, :500], x[:, 500:], out=out[:, :500]),
        "onto one half": lambda: fa.swiglu(out[:, :500], out[:, 500:], out=out[:, :500]),
        "two results": lambda: fa.swiglu.backward(out, dy, x, out=(out, dy)),
        "param_grads": lambda: fa.prelu.param_grads(x, dy, slopes),
        "strided param_grads": lambda: fa.prelu.param_grads(x[:, ::2], dy[:, :500]),
    }
    for label, call in calls.items():
        tracemalloc.start()
        try:
            call()
            _, peak = tracemalloc.get_traced_memory()
        finally:
            tracemalloc.stop()
        assert peak < x.nbytes / 4, label


@pytest.mark.parametrize("formula", ["gelu", "gelu_tanh", "f=gelu(x+x)", "f=gelu_tanh(x+x)"])
def test_a_far_neighbour_changes_no_bit(formula, isa, dtype, rng):
    """Blocks with no input in the tails take a shorter way. A signalling NaN must hide none."""
    f = fa.get(formula)
    if dtype in ulp.HALF_DTYPES:
        x = samples.every_value(dtype)
    else:
        steps = np.concatenate([np.arange(-200, 200), rng.integers(-(2**26), 2**26, 5000)])
        tiny = np.finfo(dtype).smallest_subnormal * steps
        x = np.concatenate([np.linspace(-40, 40, 200_001), tiny, [0, -0.0] * 64]).astype(dtype)
    infinity = np.array(np.inf, dtype)
    signalling = (infinity.view(f"u{infinity.itemsize}") + 1).view(dtype)
    for neighbour in (infinity, signalling):
        mixed = np.full((x.size, 3), neighbour)
        mixed[:, 0] = x
        ulp.assert_same_bits(f(mixed)[:, 0], f(x))
