"""Bad input raises before anything is written, with the function's name and the cause."""

import numpy as np
import pytest
from scipy import sparse

import fastact as fa
from tests.forms import ELEMENTWISE, PARAMETRIC, POINTWISE, forms_of
from tests.reference import FORMULAS

UNTOUCHED = 7.0
BAD_DATA = {
    "complex": np.ones(3, complex),
    "object": np.ones(3, object),
    "str|U1": np.array(["1", "2", "3"]),
    "datetime": np.arange(3).astype("datetime64[s]"),
}
if np.finfo(np.longdouble).nmant > 52:
    BAD_DATA["longdouble|float128|float96"] = np.ones(3, np.longdouble)
INVALID = [(name, params) for name, formula in FORMULAS.items() for params in formula.invalid]


def check_refused(form, error, cause, operands, outs=None, **keywords):
    outs = outs or [np.full(3, UNTOUCHED) for _ in range(form.outputs)]
    with pytest.raises(error, match=cause) as caught:
        form(operands, outs, **keywords)
    assert form.label.split(".")[0] in str(caught.value)
    assert all((out == UNTOUCHED).all() for out in outs)


@pytest.mark.parametrize("name", POINTWISE)
def test_data_that_is_not_real(name):
    for form in forms_of(name):
        for cause, bad in BAD_DATA.items():
            for position in range(form.inputs):
                operands = [bad if i == position else np.ones(3) for i in range(form.inputs)]
                check_refused(form, TypeError, cause, operands)


@pytest.mark.parametrize("name", PARAMETRIC)
def test_parameters_that_are_not_real_or_do_not_broadcast(name):
    for form in forms_of(name):
        for key, default in fa.get(name).defaults.items():
            for bad in (1j, "0.5", None, np.ones(3, complex)):
                check_refused(form, TypeError, f"{key}|parameter", [np.ones(3)] * 2, **{key: bad})
            misfit = {key: np.full(4, default)}
            check_refused(form, ValueError, "shape|broadcast", [np.ones(3)] * 2, **misfit)


@pytest.mark.parametrize("name", POINTWISE)
def test_a_bad_out(name):
    read_only = np.full(3, UNTOUCHED)
    read_only.flags.writeable = False
    bad_outs = [
        (read_only, ValueError, "read-only"),
        (np.full(4, UNTOUCHED), ValueError, "shape"),
        (np.full(1, UNTOUCHED), ValueError, "shape"),
        (np.full(3, int(UNTOUCHED)), TypeError, "int"),
    ]
    for form in forms_of(name):
        for bad, error, cause in bad_outs:
            outs = [np.full(3, UNTOUCHED), bad][-form.outputs :]
            check_refused(form, error, cause, [np.ones(3)] * 3, outs)


@pytest.mark.parametrize("name", POINTWISE)
def test_unknown_keywords_and_mismatched_shapes(name):
    for form in forms_of(name):
        check_refused(form, TypeError, "alhpa", [np.ones(3)] * 3, alhpa=1)
        if form.inputs > 1:
            check_refused(form, ValueError, "shape", [np.ones(3), np.ones(2), np.ones(3)])


@pytest.mark.parametrize(("name", "params"), INVALID, ids=str)
def test_parameters_without_meaning(name, params):
    cause, defaults = next(iter(params)), FORMULAS[name].defaults
    arrays = {key: np.array([defaults[key], defaults[key], value]) for key, value in params.items()}
    for bad in (params, arrays):
        for form in forms_of(name):
            check_refused(form, ValueError, cause, [np.ones(3)] * 2, **bad)
        with pytest.raises(ValueError, match=f"{name}.*{cause}"):
            fa.get(name).with_params(**bad)
        if FORMULAS[name].param_grads:
            with pytest.raises(ValueError, match=f"{name}.*{cause}"):
                fa.get(name).param_grads(np.ones(3), np.ones(3), **bad)


@pytest.mark.parametrize("name", PARAMETRIC)
def test_a_nan_parameter(name):
    for key in fa.get(name).defaults:
        check_refused(forms_of(name)[0], ValueError, f"{key}.*NaN", [np.ones(3)], **{key: np.nan})


def test_a_parameter_is_checked_as_rounded():
    with pytest.raises(ValueError, match=r"celu.*alpha"):
        fa.celu(np.ones(3, np.float32), alpha=1e-60)


def test_a_parameter_is_checked_in_the_precision_of_the_result():
    narrow, wide = np.ones(3, np.float32), np.ones(3)
    for operands in ((narrow, wide), (wide, narrow), (narrow, np.ma.array(wide))):
        assert fa.celu.backward(*operands, 1e-50).tolist() == [1, 1, 1]


@pytest.mark.parametrize("shape", [(5,), (16,), (77,), (3, 50), (40, 2)], ids=str)
def test_one_bad_entry_anywhere_in_an_array_parameter(shape, isa, full_dtype):
    x = np.ones(shape, full_dtype)
    for alpha in (x.copy(), np.asfortranarray(x), np.ones((2, *shape))[1, ..., ::-1]):
        for place in np.ndindex(shape):
            for bad in (0, -np.inf):
                alpha[place] = bad
                with pytest.raises(ValueError, match="celu: alpha must"):
                    fa.celu(x, alpha)
            alpha[place] = np.nan
            assert np.isnan(fa.celu(-x, alpha)[place])


def test_a_broadcast_that_is_too_large():
    column, row = np.broadcast_to(1.0, (2**32, 1)), np.broadcast_to(1.0, (1, 2**32))
    for form in (fa.prelu.backward, fa.prelu.param_grads):
        with pytest.raises(ValueError, match="too large"):
            form(column, row)


def test_a_parameter_beyond_any_use_is_refused():
    with pytest.raises(ValueError, match=r"reblu: alpha .* at most 1e15 \(1e120 in float64\)"):
        fa.reblu.with_params(alpha=-1e200)


def test_the_error_of_another_array_type_keeps_its_type():
    class TracerError(TypeError):
        pass

    class Tracer:
        dtype = np.dtype(np.float32)

        def __array__(self, *args, **keywords):
            raise TracerError

    for f in (fa.gelu, fa.elu, fa.softmax):
        with pytest.raises(TracerError):
            f(Tracer())


def test_a_parameter_is_checked_against_the_bound_ones():
    with pytest.raises(ValueError, match=r"hard_tanh.*lower"):
        fa.hard_tanh.with_params(upper=0)(1.0, lower=0.5)


@pytest.mark.parametrize("name", ELEMENTWISE)
def test_out_is_keyword_only(name):
    f, out = fa.get(name), np.full(3, UNTOUCHED)
    with pytest.raises(TypeError, match=name):
        f(np.ones(3), *f.defaults.values(), out)
    assert (out == UNTOUCHED).all()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: fa.gelu(), "gelu"),
        (lambda: fa.gelu.backward(1.0), "gelu"),
        (lambda: fa.swiglu(np.ones(4)), "swiglu"),
        (lambda: fa.elu(1.0, 0.5, alpha=0.5), "elu.*alpha"),
        (lambda: fa.elu.with_params(beta=1), "elu.*beta"),
        (lambda: fa.gelu(np.ones(2), out=[0.0, 0.0]), "gelu"),
        (lambda: fa.glu(np.ones(4), np.ones(4)), "glu.*sigmoid"),
        (lambda: fa.glu(np.ones((2, 2)), axis=True), "glu: axis must be an integer, not bool"),
        (lambda: fa.silu(np.ones(2), False), "swish: beta must be a number, not a bool"),
        (lambda: fa.silu.with_params(np.True_), "swish: beta must be a number, not a bool"),
        (lambda: fa.tanh.derivative(1.0, order=2), "tanh.derivative: .* second_derivative"),
        (lambda: fa.tanh(sparse.eye_array(2)), "tanh: sparse input"),
        (lambda: fa.softmax(sparse.eye(2)), "softmax: sparse input"),
        (lambda: fa.prelu.param_grads(np.ones(2, complex), np.ones(2)), "prelu.*complex"),
    ],
)
def test_wrong_arguments(call, message):
    with pytest.raises(TypeError, match=message):
        call()


@pytest.mark.parametrize("alpha", [np.inf, -np.inf, 1e40])
def test_a_slope_must_be_finite_once_rounded(alpha):
    with pytest.raises(ValueError, match="elu: alpha must be finite"):
        fa.elu(np.zeros(3, np.float32), alpha)


def test_corners_and_levels_may_be_infinite():
    assert fa.hard_tanh([-9.0, 9.0], -np.inf, 1).tolist() == [-9, 1]
    assert fa.threshold([0.0, 2.0], 1, -np.inf).tolist() == [-np.inf, 2]


@pytest.mark.parametrize(
    ("dy", "options"),
    [(np.ones(4), {}), (1.0, {}), (np.ones(4, np.float32), {}), (np.ones(4), {"where": True})],
)
def test_two_outputs_must_not_overlap(dy, options):
    x, out = np.ones(4), np.zeros(4)
    with pytest.raises(ValueError, match=r"swiglu.backward: .*overlap"):
        fa.swiglu.backward(x, x, dy, out=(out, out), **options)
    assert not out.any()


def test_a_missing_form_or_name_is_explained():
    with pytest.raises(AttributeError, match="gelu has no attribute 'backward_from_output'"):
        _ = fa.gelu.backward_from_output
    with pytest.raises(ValueError, match="Did you mean absolute"):
        fa.get("abs")
    for name in ("gelu_exact", "gelu_approx", "fast_gelu"):
        with pytest.raises(ValueError, match="gelu, which is exact, or gelu_tanh"):
            fa.get(name)
