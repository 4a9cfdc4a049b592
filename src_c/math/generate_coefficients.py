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
    """The half types have the arithmetic of float32, and need only 12 of its bits."""

    accuracy: int
    bits: int
    table_sizes: tuple[int, ...]

    def pick(self, for_float32: T, for_float64: T, *, half: T | None = None) -> T:
        if self.accuracy == 16 and half is not None:
            return half
        return for_float64 if self.accuracy == 64 else for_float32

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


@dataclass(frozen=True)
class Pieces:
    """32 polynomials in x, on equal parts of four octaves of scale * x + origin.

    With no scale, they are on 16 octaves of x^2 + origin.
    """

    degree: int
    origin: float
    scale: float = 0

    def intervals(self) -> Iterator[tuple[int, mpf, mpf]]:
        """Each piece's index, which is the low bits of its start's float32, and its ends."""
        start, parts = mpf(self.origin), 8 if self.scale else 2
        for _ in range(32):
            exponent = int(mp.floor(mp.log(start, 2) + mpf("1e-9")))
            width = mpf(2) ** exponent / parts
            index = ((exponent + 126) * parts + int(start / width)) % 32
            yield index, self.x_at(start), self.x_at(start + width)
            start += width

    def x_at(self, position: mpf) -> mpf:
        rise = position - self.origin
        return rise / self.scale if self.scale else mp.sqrt(rise)


# A table has two registers on AVX-512, eight entries on AVX2, and is not used elsewhere.
PRECISIONS = (
    Precision(16, 24, (32, 8, 1)),
    Precision(32, 24, (32, 8, 1)),
    Precision(64, 53, (16, 8, 1)),
)
# For tanh, gelu and gelu's slope. Other layouts round worse, and in float32 some pass 4 ULP.
PIECES = Pieces(4, 0.6875, 1.125), Pieces(4, 0.875, 0.875), Pieces(4, 1, 1)
SQUARE_ORIGIN = 2**-8
HALF_PIECES = Pieces(2, 0.375, 1), Pieces(2, SQUARE_ORIGIN), Pieces(2, SQUARE_ORIGIN)


def octave_pieces(
    precision: Precision,
    name: str,
    function: Function,
    pieces: Pieces,
    *,
    first: Sequence[float],
    floor: float = 0,
    constant_from: float = mp.inf,
) -> Iterator[str]:
    """Fit for the error relative to max(|f|, floor). The first piece starts with `first`."""

    def fit_piece(low: mpf, high: mpf) -> list[mpf]:
        if low >= constant_from:
            return [function(mp.inf), *[mpf(0)] * pieces.degree]
        return fit_polynomial(
            precision,
            function,
            (low, high),
            pieces.degree,
            lambda x: 1 / max(abs(function(x)), floor),
            () if low else first,
        )

    fits = [fit_piece(low, high) for _, low, high in sorted(pieces.intervals())]
    yield table(precision, f"{name}_PIECES", fits)
    yield f"#define {name}_LAYOUT {pieces.scale}, {pieces.origin}"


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
        ("GELU_TANH", GELU_TANH_CUBIC),
        ("GELU_TANH_DECAY", -GELU_TANH_CUBIC),
        ("HYTANA", -HYTANA_RATE),
    ]:
        # Short, so that its product with any exponent is exact, and with exp_offset. Only the
        # natural rate's is always fused where exponents have fractional bits.
        bits = precision.pick(16, 41) if name == "NATURAL" else precision.pick(11, 13)
        step = precision.round(mp.ln2 / rate, bits)
        fields = ", ".join(
            map(precision.literal, [rate, rate / mp.ln2, step, mp.chop(mp.ln2 / rate - step)])
        )
        yield f"#define {name}_RATE ((exp_rate){{{fields}}})"
    # The count is as short as those steps.
    parts = min(
        range(1, precision.pick(2**11, 2**13), 2),
        key=lambda count: abs(precision.round(mp.ln2 / count) * count - mp.ln2),
    )
    yield f"#define LN2_PARTS {parts}"
    yield constant(precision, "LN2_PART", mp.ln2 / parts)
    vanishing = precision.pick(-150, -1075) * mp.ln2
    yield constant(
        precision, "EXP_VANISHES", mp.fadd(vanishing, 0, prec=precision.bits, rounding="c")
    )
    for name, offset in [("GELU_TANH", GELU_TANH_OFFSET), ("HYTANA", HYTANA_OFFSET)]:
        # A multiple of the spacing of every sum that it enters.
        grain = mpf(2) ** (12 - precision.bits)
        high = mp.nint(offset / grain) * grain
        yield constant(precision, f"{name}_OFFSET_HIGH", high)
        yield constant(precision, f"{name}_OFFSET_LOW", offset - high)


def exp_series(
    precision: Precision, reach: mpf, degree: int, *, relative: bool, fixed: Sequence[mpf] = (1,)
) -> list[mpf]:
    """(e^r - 1) / r, for the error in e^r - 1 if `relative` and in e^r otherwise."""
    return fit_polynomial(
        precision,
        lambda r: mp.expm1(r) / r,
        (-reach * 1.001, reach * 1.001),
        degree - 1,
        lambda r: r / (mp.expm1(r) if relative else mp.exp(r)),
        fixed,
    )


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


def power_offsets(precision: Precision, name: str, powers: list[mpf]) -> str:
    """What turns the bits of 1 + j / size into those of each power, which lies in (1/2, 2)."""
    unit = 2 ** (precision.bits - 1)
    gaps = (
        int((precision.round(p) - 1) * unit * (2 if p < 1 else 1)) - j * unit // len(powers)
        for j, p in enumerate(powers)
    )
    offsets = ", ".join(f"(real_bits){gap}" for gap in gaps)
    return f"ALIGNED UNUSED static const real_bits {name}[] = {{{offsets}}};"


def rough_start(precision: Precision, powers: list[mpf], reach: mpf) -> mpf:
    """The rough series' first term. Its sum rounds least just below 2, and of the terms that keep
    it there, this is the one by which the powers divide with the least rounding."""
    highest = precision.round(2 * mp.exp(-1.01 * reach))
    starts = (highest - k * mpf(2) ** (1 - precision.bits) for k in range(5000))
    return min(
        (start for start in starts if precision.round(precision.round(1 / start) * start) == 1),
        key=lambda start: max(abs(precision.round(p / start) * start / p - 1) for p in powers),
    )


def exp_tables(precision: Precision, size: int) -> Iterator[str]:
    degrees = precision.pick({32: 3, 8: 4, 1: 6}, {16: 6, 8: 7, 1: 11}, half={32: 1, 8: 2, 1: 4})
    reach = mp.ln2 / size / 2
    series = exp_series(precision, reach, degrees[size], relative=False)
    yield array(precision, "EXP_SERIES", series)
    if size == 1:
        return
    powers = [mpf(2) ** (mpf(j) / size) for j in range(size)]
    yield array(precision, "EXP_POWERS", powers)
    yield power_offsets(precision, "EXP_POWER_OFFSETS", powers)
    if precision.accuracy == 64:
        yield array(precision, "EXP_POWER_ERRORS", [p / precision.round(p) - 1 for p in powers])
    start = mpf(1)
    if precision.accuracy == 32:
        series = exp_series(precision, reach, degrees[size] - 1, relative=False, fixed=())
        start = rough_start(precision, powers, reach)
    yield array(precision, "ROUGH_SERIES", series)
    yield constant(precision, "ROUGH_START", start)
    powers = [power / start for power in powers]
    yield power_offsets(precision, "ROUGH_POWER_OFFSETS", powers)
    if size > 8:
        yield array(precision, "ROUGH_POWERS", powers)


def log1p_tables(precision: Precision, size: int) -> Iterator[str]:
    if size <= 8:
        series = log1p_series(precision, (mpf(0), mpf(1)), precision.pick(8, 20, half=3))
        yield array(precision, "LOG1P_SERIES", series)
        return
    edges = [min(max(mpf(2 * j - 1) / (2 * size - 2), 0), 1) for j in range(size + 1)]
    degree = precision.pick(2, 7, half=1)
    pieces = [log1p_series(precision, (edges[j], edges[j + 1]), degree) for j in range(size)]
    yield table(precision, "LOG1P_PIECES", pieces)


def octave_tables(precision: Precision) -> Iterator[str]:
    origin = precision.pick(0, 0, half=SQUARE_ORIGIN)

    def over_gaussian(factor: Function) -> Function:
        return lambda x: factor(x) * mp.exp(-(x**2) / 2 - NEAR_GAUSSIAN_RATE * (x**2 + origin))

    tanh, gelu, slope = HALF_PIECES if precision.accuracy == 16 else PIECES
    yield from octave_pieces(
        precision, "TANH", mp.tanh, tanh, first=[0, 1], constant_from=precision.pick(8.2, 0, half=5)
    )
    half = precision.round(over_gaussian(lambda _: 0.5)(mpf(0)))
    moment = over_gaussian(lambda x: x * scaled_erfc(x) / 2)
    yield from octave_pieces(precision, "GELU", moment, gelu, first=[0, half])
    factor = over_gaussian(lambda x: scaled_erfc(x) / 2 - x * mp.npdf(0))
    yield from octave_pieces(precision, "GELU_SLOPE", factor, slope, first=[half], floor=0.3)


def erfc_ratio(precision: Precision) -> Iterator[str]:
    """1 / scaled_erfc(x) = 1 + x (1.25 + N(x)/D(x))."""
    reach = mpf(precision.pick(14, 39))
    nodes = [3 * t / (1 - t) for t in chebyshev_nodes(mpf(0), reach / (reach + 3), 80)]
    numerator, denominator = fit_ratio(
        precision,
        lambda x: (1 / scaled_erfc(x) - 1) / x - mpf("1.25"),
        nodes,
        precision.pick(5, 10, half=2),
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
    expm1 = exp_series(precision, mp.ln2 / 2, precision.pick(6, 11, half=4), relative=True)
    yield array(precision, "EXPM1_SERIES", expm1[1:])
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
    """The first float at which each slope is positive, the lowest float in each range, and the
    first and last floats at which each second derivative is positive."""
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

        def bend(x: mpf, gate: Function = gate) -> mpf:
            return 2 * mp.diff(gate, x) + x * mp.diff(gate, x, 2)

        ends = (
            mp.fadd(mp.findroot(bend, bracket, "anderson"), 0, prec=precision.bits, rounding=inward)
            for bracket, inward in [((-3, -1), "c"), ((1, 3), "f")]
        )
        yield f"#define {name}_CONVEX {', '.join(map(precision.literal, ends))}"


def header() -> Iterator[str]:
    yield "/* Written by generate_coefficients.py. Polynomials start with the constant term. */"
    for precision in PRECISIONS:
        yield f"#if ACCURACY == {precision.accuracy}"
        yield from exp_constants(precision)
        yield from minima(precision)
        yield from other_series(precision)
        yield from erfc_ratio(precision)
        for size in precision.table_sizes:
            yield f"#if TABLE_SIZE == {size}"
            yield from exp_tables(precision, size)
            yield from log1p_tables(precision, size)
            if size == 32:
                yield from octave_tables(precision)
            yield "#endif"
        yield "#endif"


if __name__ == "__main__":
    Path(__file__).with_name("coefficients.h").write_text("\n".join(header()) + "\n")
