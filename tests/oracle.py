"""Evaluates the formulas of `tests/reference.py`, and judges results against them."""

import functools
import math
from dataclasses import dataclass, field

import mpmath
import numpy as np
import scipy.special

from tests import ulp
from tests.reference import FORMULAS

FORMS = tuple(ulp.FULL_BOUNDS)
PRECISION = 128  # bits


class Namespace:
    def __init__(self, dtype):
        self.dtype = ulp.arithmetic_dtype(dtype)

    def rounded(self, number):
        """The nearest number in the type of the kernel's arithmetic."""
        nearest = self.number(float(self.dtype.type(float(number))))
        return max(-self.infinity, min(nearest, self.infinity))

    def bind(self, formula, params):
        return functools.partial(formula, self, **{k: self.rounded(v) for k, v in params.items()})


def saturating(function, limit):
    return staticmethod(lambda x: function(max(-limit, min(x, limit))))


class Multiprecision(Namespace):
    """mpmath, one number at a time."""

    # Limits are taken here. Exponentials saturate where no power of it brings them into range.
    infinity = mpmath.mpf("1e1000")
    exp = saturating(mpmath.exp, 20_000)
    expm1 = saturating(mpmath.expm1, 20_000)
    tanh = saturating(mpmath.tanh, 20_000)
    erfc = saturating(mpmath.erfc, 150)
    log1p = staticmethod(mpmath.log1p)
    sqrt = staticmethod(mpmath.sqrt)
    sin = staticmethod(mpmath.sin)
    cos = staticmethod(mpmath.cos)
    number = mpmath.mpf
    pi = mpmath.pi

    @staticmethod
    def where(condition, if_true, if_false):
        return mpmath.mpf(if_true if condition else if_false)

    def evaluate(self, formula, x, params, stretch=0.0):
        """The formula at x * (1 + stretch), as an array of objects."""
        with mpmath.workprec(PRECISION):
            function, factor = self.bind(formula, params), 1 + mpmath.mpf(stretch)

            def at(point):
                if math.isnan(point):
                    return mpmath.nan
                finite = math.copysign(1, point) * self.infinity if math.isinf(point) else point
                return mpmath.mpf(function(finite * factor))

            return np.array([at(point) for point in x.ravel().tolist()], object).reshape(x.shape)


class Float64(Namespace):
    """NumPy and SciPy over arrays: exact enough to judge float32 and the half types."""

    infinity = 1e100
    exp, expm1, tanh, log1p = np.exp, np.expm1, np.tanh, np.log1p
    sqrt, sin, cos, erfc = np.sqrt, np.sin, np.cos, scipy.special.erfc
    where = staticmethod(np.where)
    number = np.float64
    pi = np.pi

    def evaluate(self, formula, x, params, stretch=0.0):
        with np.errstate(all="ignore"):
            finite = np.clip(x, -self.infinity, self.infinity) * (1 + stretch)
            return np.where(np.isnan(x), np.nan, self.bind(formula, params)(finite))


def namespace_for(dtype):
    """The faster namespace that is exact enough for `dtype`."""
    return (Multiprecision if dtype == np.float64 else Float64)(dtype)


@dataclass(frozen=True)
class Case:
    """The value or a derivative of one activation, with the parameters that are not default."""

    name: str
    form: str
    params: dict = field(default_factory=dict)

    def __str__(self):
        return "-".join([self.name, self.form, *(f"{k}={v}" for k, v in self.params.items())])

    @property
    def formula(self):
        return FORMULAS[self.name]

    @property
    def all_params(self):
        return self.formula.defaults | self.params

    @property
    def zeros(self):
        return getattr(self.formula, f"{self.form}_zeros")(**self.all_params)

    @property
    def landmarks(self):
        """The finite kinks and zeros, and the origin."""
        points = (0, *self.formula.kinks(**self.all_params), *self.zeros)
        return [point for point in points if math.isfinite(point)]

    def evaluate(self, x, namespace, stretch=0.0):
        x = ulp.cast(x, np.float64)
        if self.formula.sinusoid:
            x = np.where(np.isinf(x), np.nan, x)
        return namespace.evaluate(getattr(self.formula, self.form), x, self.all_params, stretch)

    def effect_of_one_rounding(self, x, numbers, namespace):
        """What rounding a parameter's product with x may add. The lesser side ignores a jump."""
        half_eps = ulp.eps(namespace.dtype) / 2
        with np.errstate(all="ignore"):
            below, above = (
                np.abs(self.evaluate(x, namespace, stretch) - numbers).astype(float)
                for stretch in (-half_eps, half_eps)
            )
        return np.nan_to_num(np.minimum(below, above), posinf=0)

    def near_zero(self, x, exact):
        """Where x is close enough to a zero away from the origin for an absolute bound."""
        if self.formula.sinusoid:
            return (np.abs(exact) <= math.sin(ulp.NEAR_ZERO_DISTANCE)) & (np.abs(x) > 1)
        near = np.zeros(np.shape(x), bool)
        with np.errstate(invalid="ignore"):
            for zero in self.zeros:
                near |= np.abs(x - zero) <= ulp.NEAR_ZERO_DISTANCE
        return near

    def near_zero_unit(self, dtype):
        """The unit in which the absolute bound near a zero equals the bound in ULP."""
        if dtype in ulp.HALF_DTYPES:
            return 0.0
        return ulp.NEAR_ZERO_BOUND * ulp.eps(dtype) / ulp.bound(self.form, dtype)

    def range(self, dtype):
        """The stated range, rounded as NumPy rounds it in a comparison with `dtype`."""
        if self.form == "value":
            import fastact as fa

            limits = fa.get(self.name).with_params(**self.params).range
        elif self.form == "derivative" and not self.params:
            limits = self.formula.derivative_range
        else:
            limits = (-math.inf, math.inf)
        rounded = ulp.cast(ulp.cast(limits, ulp.arithmetic_dtype(dtype)), dtype)
        return ulp.cast(rounded, np.float64).tolist()


def cases(*, variants):
    """Each form of every activation, with default parameters or with all the others."""
    return [
        Case(name, form, params)
        for name, formula in FORMULAS.items()
        for params in (formula.variants if variants else [{}])
        for form in FORMS
    ]


def extreme_cases():
    chosen = [(name, params) for name, formula in FORMULAS.items() for params in formula.extremes]
    return [Case(name, form, params) for name, params in chosen for form in FORMS]


def swept_cases():
    """Each form with default parameters, and with others where those take a loop of their own."""
    general = [(name, formula.general) for name, formula in FORMULAS.items() if formula.general]
    return cases(variants=False) + [Case(n, form, p) for n, p in general for form in FORMS]


class Expected:
    """The right results of a case at `x`: computed once, to judge any number of back ends."""

    def __init__(self, case, x, namespace=None):
        namespace = namespace or namespace_for(x.dtype)
        numbers = case.evaluate(x, namespace)
        self.case, self.x, self.exact = case, x, ulp.Exact.of(numbers)
        self.bound = ulp.bound(case.form, x.dtype)
        near_zero = case.near_zero(ulp.cast(x, np.float64), self.exact.nearest)
        self.smallest_unit = near_zero * case.near_zero_unit(x.dtype)
        self.slack = case.effect_of_one_rounding(x, numbers, namespace) if case.params else 0.0

    def errors(self, got, *, check_range=True):
        """In ULP; infinite for a wrong sign or a result outside the range."""
        assert got.dtype == self.x.dtype
        errors = ulp.ulp_error(got, self.exact, slack=self.slack, smallest_unit=self.smallest_unit)
        if not check_range:
            return errors
        (low, high), wide = self.case.range(got.dtype), ulp.cast(got, np.float64)
        return np.where((wide < low) | (wide > high), np.inf, errors)

    def check(self, got, label):
        __tracebackhide__ = True
        ulp.assert_within(
            self.errors(got), self.bound, on=label, x=self.x, got=got, exact=self.exact.nearest
        )
