"""Which type comes back, and in which type the arithmetic is done."""

import itertools

import numpy as np
import pytest

import fastact as fa
from tests import samples, ulp
from tests.forms import PARAMETRIC, POINTWISE, forms_of
from tests.reference import FORMULAS

INTEGERS = [np.dtype(code) for code in "?bBhHiIlLqQ"]


@pytest.mark.parametrize("name", POINTWISE)
def test_float_types_come_back_as_they_went_in(name, dtype):
    for form, x in itertools.product(forms_of(name), [np.ones(3, dtype), dtype.type(1)]):
        for result in form([x] * 3):
            assert (type(result), result.dtype) == (type(x), dtype), form


@pytest.mark.parametrize("name", POINTWISE)
def test_integers_become_float64_before_any_arithmetic(name):
    for integer, form in itertools.product(INTEGERS, forms_of(name)):
        ends = [0, 1] if integer.kind == "b" else [np.iinfo(integer).min, np.iinfo(integer).max]
        x = np.array([*ends, 0, 1, 12], integer)
        for got, expected in zip(form([x] * 3), form([x.astype(float)] * 3), strict=True):
            ulp.assert_same_bits(got, expected, f"{form} {integer}")


@pytest.mark.parametrize("name", POINTWISE)
def test_data_operands_promote_together(name):
    for form in (form for form in forms_of(name) if form.inputs > 1):
        for first, second in itertools.permutations([np.float16, np.float32, np.float64], 2):
            operands = [np.array([-0.3, 0.7], dtype) for dtype in (first, second, first)]
            common = [operand.astype(np.result_type(first, second)) for operand in operands]
            for got, expected in zip(form(operands), form(common), strict=True):
                ulp.assert_same_bits(got, expected, str(form))


@pytest.mark.parametrize(
    ("x", "dy", "result"),
    [
        ("bfloat16", "float32", "float32"),
        ("float64", "bfloat16", "float64"),
        ("bfloat16", "float16", "float32"),
        ("float32", "int64", "float64"),
    ],
)
def test_promotion_of_unlike_kinds(x, dy, result):
    assert fa.gelu.backward(np.ones(2, x), np.ones(2, dy)).dtype == result
    assert fa.swiglu(np.ones(2, x), np.ones(2, dy)).dtype == result


@pytest.mark.parametrize("number", [2, 2.0])
def test_python_numbers_do_not_widen_an_array(number, dtype):
    x = np.ones(2, dtype)
    assert fa.gelu.backward(x, number).dtype == fa.swiglu(number, x).dtype == dtype


@pytest.mark.parametrize("name", PARAMETRIC)
def test_a_parameter_is_rounded_to_the_arithmetic_and_never_changes_the_dtype(name, dtype, rng):
    params, operands = FORMULAS[name].variants[0], list(samples.ordinary((2, 70), dtype, rng))
    rounded = {key: ulp.arithmetic_dtype(dtype).type(value) for key, value in params.items()}
    spellings = [float, np.float64, np.array, lambda v: [v], lambda v: np.full(70, v, np.float64)]
    for form, spelling in itertools.product(forms_of(name), spellings):
        (got,) = form(operands, **{key: spelling(value) for key, value in params.items()})
        assert got.dtype == dtype
        ulp.assert_same_bits(got, form(operands, **rounded)[0], str(form))


@pytest.mark.parametrize("alpha", [2, np.int8(2), np.array([2], np.uint64), np.float16(2)])
def test_parameters_of_other_real_types(alpha, dtype):
    got = fa.leaky_relu(np.array([-1.5], dtype), alpha)
    ulp.assert_same_bits(got, np.array([-1.5 * np.asarray(alpha).item()], dtype))


def test_a_narrow_parameter_does_not_narrow_integers_or_python_floats():
    assert fa.elu(np.arange(3, dtype=np.int8), np.float32(2)).dtype == np.float64
    assert fa.elu(-1.0, np.float32(2)).dtype == np.float64


def test_the_dtype_of_out_does_not_change_the_arithmetic(rng):
    x = rng.normal(size=50)
    ulp.assert_same_bits(fa.gelu(x, out=np.empty(50, np.float32)), fa.gelu(x).astype(np.float32))
    x = x.astype(np.float32)
    ulp.assert_same_bits(fa.gelu(x, out=np.empty(50)), fa.gelu(x).astype(np.float64))


@pytest.mark.parametrize("name", POINTWISE)
def test_no_floating_point_warning(name, isa):
    for dtype, form in itertools.product(ulp.DTYPES, forms_of(name)):
        values = np.concatenate([samples.specials(dtype), np.array([-745, -100, 100], dtype)])
        x, dy = np.meshgrid(values, values)
        # NumPy looks at the flags in another place when it buffers an operand.
        swapped = x.astype(dtype.newbyteorder()) if dtype.kind == "f" else x
        with np.errstate(all="raise"):
            for first in (x, x.T, swapped, np.arange(x.size).reshape(x.shape) * -9):
                assert form([first, dy, dy])[0].shape == x.shape
