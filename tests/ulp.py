"""The measure of error, and the bounds that fastact promises under it."""

from dataclasses import dataclass

import ml_dtypes
import mpmath
import numpy as np

FULL_DTYPES = (np.dtype(np.float32), np.dtype(np.float64))
HALF_DTYPES = (np.dtype(np.float16), np.dtype(ml_dtypes.bfloat16))
DTYPES = FULL_DTYPES + HALF_DTYPES

FULL_BOUNDS = {"value": 4, "derivative": 8, "second_derivative": 16}
HALF_BOUND = 1
PRODUCT_BOUND = 2
SUM_BOUND = 16  # times eps times the sum of the terms' magnitudes
NEAR_ZERO_DISTANCE = 0.5
NEAR_ZERO_BOUND = 2  # times eps, absolute

finfo = ml_dtypes.finfo


def bound(form, dtype):
    """The promised error of one of the forms in FULL_BOUNDS, in ULP."""
    return HALF_BOUND if dtype in HALF_DTYPES else FULL_BOUNDS[form]


def arithmetic_dtype(dtype):
    return np.dtype(np.float32 if dtype in HALF_DTYPES else dtype)


def eps(dtype):
    return float(finfo(dtype).eps)


def cast(values, dtype):
    """`astype`, quiet about overflow and signalling NaNs."""
    with np.errstate(all="ignore"):
        return np.asarray(values).astype(dtype)


def bits(values):
    """The bit patterns, with every NaN made the same."""
    values = np.asarray(values)
    native = values.dtype.newbyteorder("=")
    canonical = np.where(np.isnan(cast(values, np.float64)), cast(np.nan, native), values)
    return canonical.astype(native).view(f"u{native.itemsize}")


def assert_same_bits(got, expected, message=""):
    assert np.shape(got) == np.shape(expected), message
    np.testing.assert_array_equal(bits(got), bits(expected), err_msg=message, strict=True)


def ulp(values, dtype):
    """The spacing of `dtype` at each value, as float64."""
    info = finfo(dtype)
    magnitude = np.fmin(np.abs(cast(values, np.float64)), float(info.max))
    _, exponent = np.frexp(np.maximum(magnitude, float(info.smallest_normal)))
    with np.errstate(under="ignore"):
        return np.ldexp(1.0, exponent - 1 - info.nmant)


@dataclass(frozen=True)
class Exact:
    """Real numbers: the nearest float64, and the rest in units of its spacing."""

    nearest: np.ndarray
    rest: np.ndarray | float = 0.0

    @classmethod
    def of(cls, numbers):
        """From a float array, or from mpmath numbers in any nesting."""
        if isinstance(numbers, cls):
            return numbers
        numbers = np.asarray(numbers)
        if numbers.dtype != object:
            return cls(cast(numbers, np.float64))
        nearest = np.array([float(number) for number in numbers.flat])
        rest = [
            float((number - near) / spacing) if mpmath.isfinite(near) else 0.0
            for number, near, spacing in zip(
                numbers.flat, nearest.tolist(), ulp(nearest, np.float64).tolist(), strict=True
            )
        ]
        return cls(nearest.reshape(numbers.shape), np.reshape(rest, numbers.shape))

    @property
    def sign(self):
        return np.sign(np.where(self.nearest == 0, self.rest, self.nearest))


def ulp_error(got, exact, *, slack=0.0, smallest_unit=0.0):
    """The error of each element of `got`, in ULP of its dtype at the exact result.

    `exact` is anything that `Exact.of` takes. A wrong sign, a non-zero result for an exact zero,
    and a NaN on one side only are infinite errors. Infinity stands for everything above the
    largest number. `slack` is an absolute error that is not counted, and `smallest_unit` a floor
    under the ULP.
    """
    dtype = np.asarray(got).dtype
    info = finfo(dtype)
    exact = Exact.of(exact)
    got, want = cast(got, np.float64), exact.nearest
    assert got.shape == want.shape, f"shape {got.shape}, expected {want.shape}"
    with np.errstate(all="ignore"):
        unit = np.maximum(ulp(want, dtype), smallest_unit)
        rest = exact.rest * (ulp(want, np.float64) / unit) if np.any(exact.rest) else 0.0
        error = np.abs((got - want) / unit - rest)
        error = np.where(np.isinf(got), (float(info.max) - np.abs(want)) / unit + 1, error)
        error = np.maximum(error - slack / unit, 0)
        sign_is_known = (np.abs(want) > slack) | (slack == 0)
        wrong_sign = (got != 0) & (np.sign(got) != exact.sign) & sign_is_known
        error = np.where(wrong_sign | np.isnan(error), np.inf, error)
    return np.where(np.isnan(got) & np.isnan(want), 0.0, error)


def assert_within(errors, limit, **shown):
    """Fail with the worst element of `errors`, and that of each array in `shown`."""
    errors, limit = np.broadcast_arrays(errors, limit)
    failed = ~(errors <= limit)
    if failed.any():
        worst = np.unravel_index(np.argmax(np.where(failed, errors - limit, -1)), errors.shape)
        details = ", ".join(
            f"{label}={np.broadcast_to(values, errors.shape)[worst]!s}"
            for label, values in shown.items()
        )
        raise AssertionError(
            f"{failed.sum()} of {failed.size} over the bound; "
            f"worst {errors[worst]:.4g} > {limit[worst]:.4g} at {details}"
        )


def product_error(got, factor, other):
    """The error of `got` against factor * other, rounded once in float64. A zero factor wins."""
    factor, other = cast(factor, np.float64), cast(other, np.float64)
    with np.errstate(all="ignore"):
        product = np.where(factor == 0, 0.0, factor * other)
    return ulp_error(got, product)
