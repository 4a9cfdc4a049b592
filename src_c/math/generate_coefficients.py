"""Fit every polynomial and table of the maths cores, and write coefficients.h beside this file.

Each fit is weighted least squares on Chebyshev nodes, which comes close to minimax. Coefficients
are rounded one at a time, lowest first, and the rest are fitted again to make up for it.
Needs mpmath, and clang-format afterwards: `make coefficients`.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import mpmath as mp
from mpmath import mpf

mp.mp.dps = 90
Function = Callable[[mpf], mpf]
T = TypeVar("T")

GELU_TANH_CUBIC = 2 * mp.sqrt(2 / mp.pi) * mpf("0.044715")
GELU_TANH_OFFSET = 1 / mpf("0.044715")
# Close to -1/2, and with a step of few bits. The tables make up the difference.
NEAR_GAUSSIAN_RATE = -mp.ln2 / mpf("1.38671875")
HYTANA_RATE = 2 * mpf("0.632")
HYTANA_OFFSET = mpf("0.303") / mpf("0.632")


@dataclass(frozen=True)
class Precision:
    width: int
    bits: int
    table_size: int

    def pick(self, for_float32: T, for_float64: T) -> T:
        return for_float32 if self.width == 32 else for_float64

    def round(self, value: mpf, bits: int | None = None) -> mpf:
        with mp.workprec(bits or self.bits):
            return +mpf(value)

    def literal(self, value: mpf) -> str:
        mantissa, exponent = float(self.round(value)).hex().split("p")
        return f"{mantissa.rstrip('0').rstrip('.')}p{exponent}{self.pick('f', '')}"


def chebyshev_nodes(low: mpf, high: mpf, count: int) -> list[mpf]:
    angles = (mp.pi * (2 * k + 1) / (2 * count) for k in range(count))
    return [(low + high) / 2 + (high - low) / 2 * mp.cos(angle) for angle in angles]


def solve(
    rows: list[list[mpf]], targets: list[mpf], rounding: Function, fixed: Sequence[mpf] = ()
) -> list[mpf]:
    """Return rounded c with rows @ c near targets, given its first entries."""
    matrix = mp.matrix(rows)
    gram, moments = matrix.T * matrix, matrix.T * mp.matrix(targets)
    found = [mpf(value) for value in fixed]
    while (known := len(found)) < matrix.cols:
        rest = moments[known:, 0]
        if known:
            rest -= gram[known:, :known] * mp.matrix(found)
        found.append(rounding(mp.lu_solve(gram[known:, known:], rest)[0]))
    return found


def fit_polynomial(
    precision: Precision,
    function: Function,
    interval: tuple[mpf, mpf],
    degree: int,
    weight: Function,
    fixed: Sequence[mpf] = (),
) -> list[mpf]:
    nodes = chebyshev_nodes(mpf(interval[0]), mpf(interval[1]), 4 * degree + 12)
    weights = [weight(x) for x in nodes]
    rows = [[w * x**k for k in range(degree + 1)] for x, w in zip(nodes, weights, strict=True)]
    targets = [w * function(x) for x, w in zip(nodes, weights, strict=True)]
    return solve(rows, targets, precision.round, fixed)


def fit_ratio(
    precision: Precision, function: Function, nodes: list[mpf], degree: int, weight: Function
) -> tuple[list[mpf], list[mpf]]:
    """Fit N/D of degrees (degree - 1, degree) with D(0) = 1, by Sanathanan and Koerner's rounds."""
    samples = [(x, function(x), weight(x)) for x in nodes]
    denominator = [mpf(1)]
    for rounding in [mpf] * 4 + [precision.round]:
        rows, targets = [], []
        for x, value, scale in samples:
            w = scale / mp.polyval(denominator[::-1], x)
            rows.append([w * x**k * part for k in range(degree) for part in (1, -value * x)])
            targets.append(w * value)
        found = solve(rows, targets, rounding)
        numerator, denominator = found[0::2], [mpf(1), *found[1::2]]
    return numerator, denominator


def fit_octave_pieces(
    precision: Precision, function: Function, degree: int, floor: float, first: Sequence[mpf]
) -> list[list[mpf]]:
    """Fit 32 pieces, eight to each octave of x + 1, in the offset from each piece's start."""

    def fit_piece(piece: int) -> list[mpf]:
        width = mpf(2) ** (piece // 8) / 8
        start = width * (8 + piece % 8) - 1
        return fit_polynomial(
            precision,
            lambda t: function(start + t),
            (mpf(0), width),
            degree,
            lambda t: 1 / max(abs(function(start + t)), floor),
            () if piece else first,
        )

    # The index is the low bits of the biased exponent, which is 3 modulo 4 in the first octave.
    return [fit_piece((index + 8) % 32) for index in range(32)]


def array(precision: Precision, name: str, values: Sequence[mpf]) -> str:
    literals = ", ".join(map(precision.literal, values))
    return f"ALIGNED UNUSED static const real {name}[] = {{{literals}}};"


def table(precision: Precision, name: str, pieces: list[list[mpf]]) -> str:
    """One row of the table for each power, lowest first."""
    return array(precision, name, [value for row in zip(*pieces, strict=True) for value in row])


def constant(precision: Precision, name: str, value: mpf) -> str:
    return f"#define {name} ({precision.literal(value)})"


def exp_constants(precision: Precision) -> Iterator[str]:
    for name, rate in [
        ("NATURAL", mpf(1)),
        ("GAUSSIAN", mpf(-0.5)),
        ("NEAR_GAUSSIAN", NEAR_GAUSSIAN_RATE),
        ("GELU_TANH", -GELU_TANH_CUBIC),
        ("HYTANA", -HYTANA_RATE),
    ]:
        # Short, so that its product with any exponent is exact without an FMA. The Gaussian's
        # product is never fused, and with tables its exponents have fractional bits too.
        bits = precision.pick(11, 37) if name == "GAUSSIAN" else precision.pick(16, 41)
        step = precision.round(mp.ln2 / rate, bits)
        fields = ", ".join(
            map(precision.literal, [rate, rate / mp.ln2, step, mp.chop(mp.ln2 / rate - step)])
        )
        yield f"#define {name}_RATE ((exp_rate){{{fields}}})"
    for name, offset in [("GELU_TANH", GELU_TANH_OFFSET), ("HYTANA", HYTANA_OFFSET)]:
        # A multiple of the spacing of every sum that it enters.
        grain = mpf(2) ** (12 - precision.bits)
        high = mp.nint(offset / grain) * grain
        yield constant(precision, f"{name}_OFFSET_HIGH", high)
        yield constant(precision, f"{name}_OFFSET_LOW", offset - high)


def exp_series(precision: Precision, name: str, reach: mpf, degree: int, relative: bool) -> str:
    """(e^r - 1 - r) / r^2, for the error in e^r - 1 if `relative` and in e^r otherwise."""
    series = fit_polynomial(
        precision,
        lambda r: (mp.expm1(r) - r) / r**2,
        (-reach * 1.001, reach * 1.001),
        degree - 2,
        lambda r: r**2 / (mp.expm1(r) if relative else mp.exp(r)),
    )
    return array(precision, name, series)


def log1p_series(precision: Precision, interval: tuple[mpf, mpf], degree: int) -> list[mpf]:
    return fit_polynomial(
        precision,
        lambda x: (mp.log1p(x) - x) / x**2,
        interval,
        degree,
        lambda x: x**2 / mp.log1p(x),
    )


def scaled_erfc(x: mpf) -> mpf:
    """2 Phi(-x) e^(x^2/2), which falls from 1 like 1/x."""
    return mp.erfc(x / mp.sqrt(2)) * mp.exp(x**2 / 2)


def with_tables(precision: Precision) -> Iterator[str]:
    size = precision.table_size
    powers = [mpf(2) ** (mpf(j) / size) for j in range(size)]
    yield array(precision, "EXP_POWERS", powers)
    if precision.width == 64:
        yield array(precision, "EXP_POWER_ERRORS", [p / precision.round(p) - 1 for p in powers])
    yield exp_series(precision, "EXP_SERIES", mp.ln2 / size / 2, precision.pick(3, 6), False)
    edges = [min(max(mpf(2 * j - 1) / (2 * size - 2), 0), 1) for j in range(size + 1)]
    pieces = [
        log1p_series(precision, (edges[j], edges[j + 1]), precision.pick(2, 7)) for j in range(size)
    ]
    yield table(precision, "LOG1P_PIECES", pieces)
    if precision.width == 32:

        def lifted(factor: Function) -> Function:
            return lambda x: factor(x) * mp.exp(-(0.5 + NEAR_GAUSSIAN_RATE) * x**2)

        for name, function, degree, floor, first in [
            ("TANH", mp.tanh, 5, 0, [0, 1]),
            ("GELU", lifted(lambda x: x * scaled_erfc(x)), 5, 0, [0, 1]),
            ("GELU_SLOPE", lifted(lambda x: scaled_erfc(x) / 2 - x * mp.npdf(0)), 4, 0.3, [0.5]),
        ]:
            pieces = fit_octave_pieces(precision, function, degree, floor, first)
            yield table(precision, f"{name}_PIECES", pieces)


def without_tables(precision: Precision) -> Iterator[str]:
    yield exp_series(precision, "EXP_SERIES", mp.ln2 / 2, precision.pick(6, 11), False)
    series = log1p_series(precision, (mpf(0), mpf(1)), precision.pick(8, 20))
    yield array(precision, "LOG1P_SERIES", series)


def erfc_ratio(precision: Precision) -> Iterator[str]:
    """1 / scaled_erfc(x) = 1 + x (1.25 + N(x)/D(x))."""
    reach = mpf(precision.pick(14, 39))
    nodes = [3 * t / (1 - t) for t in chebyshev_nodes(mpf(0), reach / (reach + 3), 80)]
    numerator, denominator = fit_ratio(
        precision,
        lambda x: (1 / scaled_erfc(x) - 1) / x - mpf("1.25"),
        nodes,
        precision.pick(5, 10),
        lambda x: x * scaled_erfc(x),
    )
    yield array(precision, "ERFC_NUMERATOR", numerator)
    yield array(precision, "ERFC_DENOMINATOR", denominator)


def odd_series(
    precision: Precision, function: Function, reach: mpf, degree: int, linear: int
) -> list[mpf]:
    """(f(x) - linear x) / x^3 as a polynomial in x^2."""
    return fit_polynomial(
        precision,
        lambda s: (function(mp.sqrt(s)) - linear * mp.sqrt(s)) / s**1.5,
        (mpf(0), reach**2),
        degree,
        lambda s: s**1.5 / function(mp.sqrt(s)),
    )


def other_series(precision: Precision) -> Iterator[str]:
    yield exp_series(precision, "EXPM1_SERIES", mp.ln2 / 2, precision.pick(6, 12), True)
    sine = odd_series(
        precision, mp.sin, mp.pi / 2 * precision.pick(1.07, 1.001), precision.pick(3, 7), 1
    )
    yield array(precision, "SIN_SERIES", sine)
    shrink = odd_series(precision, lambda x: x - mp.tanh(x), mpf(1), precision.pick(7, 15), 0)
    yield array(precision, "TANH_SHRINK_SERIES", shrink)
    celu = fit_polynomial(
        precision,
        lambda u: (mp.exp(u) * (1 - u) - 1) / u**2,
        (mpf(-1), mpf(1)),
        precision.pick(7, 14),
        lambda u: mp.exp(-u / 2),
    )
    yield array(precision, "CELU_GRADIENT_SERIES", celu)
    pi_parts: list[mpf] = []
    for _ in range(3):
        pi_parts.append(precision.round(mp.pi - sum(pi_parts)))
    yield array(precision, "PI_PARTS", pi_parts)


def minima(precision: Precision) -> Iterator[str]:
    """The first float at which each slope is positive, and the lowest float in each range."""
    for name, gate in [
        ("GELU", mp.ncdf),
        ("GELU_TANH", lambda x: mp.sigmoid(GELU_TANH_CUBIC * x * (GELU_TANH_OFFSET + x * x))),
        ("HYTANA", lambda x: mp.sigmoid(HYTANA_RATE * (x + HYTANA_OFFSET))),
        ("SWISH", mp.sigmoid),
        ("MISH", lambda x: mp.tanh(mp.log1p(mp.exp(x)))),
    ]:
        root = mp.findroot(lambda x, gate=gate: gate(x) + x * mp.diff(gate, x), -1)
        yield constant(
            precision, f"{name}_MINIMUM", mp.fadd(root, 0, prec=precision.bits, rounding="c")
        )
        lowest = mp.fmul(root, gate(root), prec=precision.bits, rounding="c")
        yield constant(precision, f"{name}_LOWEST", lowest)


def header() -> Iterator[str]:
    yield "/* Written by generate_coefficients.py. Polynomials start with the constant term. */"
    for precision in (Precision(32, 24, 32), Precision(64, 53, 16)):
        yield f"#if PRECISION == {precision.width}"
        yield from exp_constants(precision)
        yield from minima(precision)
        yield from other_series(precision)
        yield from erfc_ratio(precision)
        yield "#if HAS_TABLES"
        yield from with_tables(precision)
        yield "#else"
        yield from without_tables(precision)
        yield "#endif"
        yield "#endif"


if __name__ == "__main__":
    Path(__file__).with_name("coefficients.h").write_text("\n".join(header()) + "\n")
