"""Inputs that find faults: dense random ones, and the neighbours of every delicate point."""

import itertools

import numpy as np

from tests import ulp
from tests.oracle import namespace_for


def every_value(dtype):
    """All 65,536 bit patterns of a half type."""
    return np.arange(2**16, dtype=np.uint16).view(dtype)


def specials(dtype):
    info = ulp.finfo(dtype)
    positive = [0, info.smallest_subnormal, info.smallest_normal, info.eps, 1, info.max, np.inf]
    positive = np.array(positive, dtype)
    return np.concatenate([positive, -positive, np.array([np.nan], dtype)])


def neighbours(points, dtype, reach):
    """Each point rounded to `dtype`, and `reach` numbers on either side of it."""
    centres = ulp.cast(points, dtype).view(f"i{dtype.itemsize}")
    steps = np.arange(-reach, reach + 1, dtype=centres.dtype)
    around = (centres[:, None] + steps).view(dtype).ravel()
    return around[np.isfinite(ulp.cast(around, np.float64))]


def range_edges(case, dtype):
    """The inputs at which the result vanishes, turns subnormal or overflows, by bisection."""
    namespace = namespace_for(dtype)
    info = ulp.finfo(dtype)

    def regime(x):
        size = np.abs(case.evaluate(x, namespace).astype(np.float64))
        return np.digitize(
            size, [float(info.smallest_subnormal), float(info.smallest_normal), float(info.max)]
        )

    ladder = np.array([float(info.smallest_normal), 2.0**-4, 8, float(info.max)])
    edges = []
    for side in (ladder, -ladder):
        regimes = regime(side)
        for step, pair in enumerate(itertools.pairwise(regimes)):
            for limit in range(min(pair), max(pair)):
                inner, outer = side[step : step + 2].view(np.int64).tolist()
                while outer - inner > 2**24:
                    middle = (inner + outer) // 2
                    above = regime(np.array([middle]).view(np.float64))[0] > limit
                    inner, outer = (
                        (middle, outer) if above == (pair[0] > limit) else (inner, middle)
                    )
                edges.append(np.int64(inner).view(np.float64))
    return np.array(edges)


def delicate(case, dtype, count, rng):
    """About `count` inputs: the usual ones, both tails, every magnitude, kinks, zeros and edges."""
    info, share = ulp.finfo(dtype), count // 8
    landmarks, edges = np.array(case.landmarks, float), range_edges(case, dtype)
    if case.formula.sinusoid:
        landmarks = np.pi / 2 * np.array([0, 1, 2, -3, 4, 29, -1000, 204551, 2**20, 10**9])

    def signed_powers(low, high, size):
        return rng.choice([-1, 1], size) * np.exp2(rng.uniform(low, high, size))

    with np.errstate(all="ignore"):
        parts = [
            rng.normal(0, 2, 2 * share),
            rng.uniform(-20, 20, share),
            signed_powers(-info.nmant - 4, 2, share),
            signed_powers(2, np.log2(info.maxexp) + 1, share),
            signed_powers(info.minexp - info.nmant, info.maxexp, share),
            rng.choice(landmarks, share // 2) + signed_powers(-info.nmant, 0, share // 2),
            # Tables of pieces change at such numbers.
            neighbours(rng.integers(-128, 128, share // 6) / 16, dtype, 1),
            neighbours(np.concatenate([landmarks, edges]), dtype, 8),
            specials(dtype),
        ]
        if edges.size:
            parts.append(rng.choice(edges, share) * (1 + signed_powers(-12, -2, share)))
    return np.concatenate([ulp.cast(part, dtype) for part in parts])


def ordinary(shape, dtype, rng):
    """N(0, 3²), rounded to `dtype`."""
    return ulp.cast(rng.normal(0, 3, shape), dtype)


def mixed(size, dtype, rng):
    """Ordinary numbers, with huge, tiny and special ones among them."""
    x = ordinary(size, dtype, rng)
    rare = np.concatenate([specials(dtype), ulp.cast([-800, -95, -30, 30, 95, 3e4, 1e7], dtype)])
    return np.where(rng.random(size) < 0.15, rng.choice(rare, size), x)
