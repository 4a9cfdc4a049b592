"""Each row-wise function's formula in mpmath, for one row.

A row is its entries `z` and how many times each occurs, so that one of 10⁷ entries is cheap. Every
function returns a list; a gradient's items are lists of terms, since its bound is on their sizes.
"""

from collections.abc import Callable
from typing import NamedTuple

from mpmath import exp, fdot, log1p, mpf, sqrt


class RowFormula(NamedTuple):
    value: Callable
    gradient: Callable
    # Where the value's bound is 4·eps times a size, and not in ULP: each entry's size.
    sizes: Callable | None = None


def log_softmax(z, counts):
    top = max(z)
    ties = sum(count for entry, count in zip(z, counts, strict=True) if entry == top)
    lesser = fdot([exp(entry - top) if entry < top else 0 for entry in z], counts)
    offset = log1p(ties - 1 + lesser)
    return [(entry - top) - offset for entry in z]


def softmax(z, counts):
    return [exp(entry) for entry in log_softmax(z, counts)]


def logsumexp(z, counts):
    return [max(z) - max(log_softmax(z, counts))]


def sparsemax(z, counts):
    z = [entry - max(z) for entry in z]
    total, size, thresholds = mpf(-1), 0, []
    for entry, count in sorted(zip(z, counts, strict=True), reverse=True):
        total, size = total + entry * count, size + count
        thresholds.append(total / size)
    threshold = max(thresholds)
    return [max(entry - threshold, mpf(0)) for entry in z]


def cross_entropy(z, counts, label):
    return [-log_softmax(z, counts)[label]]


def glu(z, counts):
    half = len(z) // 2
    return [value / (1 + exp(-gate)) for value, gate in zip(z[:half], z[half:], strict=True)]


def _signed_sums(terms, weights):
    """The weighted sums of the positive terms and of the negative ones."""
    return [fdot([pick(term, 0) for term in terms], weights) for pick in (max, min)]


def softmax_gradient_from_output(y, counts, dy):
    means = _signed_sums(dy, [p * count for p, count in zip(y, counts, strict=True)])
    return [[p * d, *(-p * mean for mean in means)] for p, d in zip(y, dy, strict=True)]


def log_softmax_gradient_from_output(y, counts, dy):
    sums = _signed_sums(dy, counts)
    return [[d, *(-exp(p) * total for total in sums)] for p, d in zip(y, dy, strict=True)]


def sparsemax_gradient(z, counts, dy):
    support = [count * (p > 0) for p, count in zip(sparsemax(z, counts), counts, strict=True)]
    means = [-total / sum(support) for total in _signed_sums(dy, support)]
    return [[d, *means] if inside else [mpf(0)] for d, inside in zip(dy, support, strict=True)]


def cross_entropy_gradient(z, counts, dy, label):
    return [[dy[0] * p, -dy[0] * (k == label)] for k, p in enumerate(softmax(z, counts))]


def glu_gradient(z, counts, dy):
    half = len(z) // 2
    triples = list(zip(z[:half], z[half:], dy, strict=True))
    return [[d / (1 + exp(-gate))] for _, gate, d in triples] + [
        [d * value / (2 + exp(gate) + exp(-gate))] for value, gate, d in triples
    ]


def _norm(eps, *, centred):
    """The norms' formulas, with no weight or bias. An infinite entry makes its row NaN."""

    def mean(values, counts):
        return fdot(values, counts) / sum(counts)

    def normalise(z, counts):
        deviations = [entry - centred * mean(z, counts) for entry in z]
        factor = 1 / sqrt(mean([d * d for d in deviations], counts) + eps)
        return [d * factor for d in deviations], factor

    def sizes(z, counts):
        """Rounding the mean moves every entry by a share of the row's spread."""
        values, _ = normalise(z, counts)
        spread = sqrt(mean([v * v for v in values], counts))
        return [abs(v) + centred * spread for v in values]

    def gradient(z, counts, dy):
        values, factor = normalise(z, counts)
        shares = [mpf(count) / sum(counts) for count in counts]
        drifts = _signed_sums(dy, shares) if centred else []
        stretches = _signed_sums([d * v for d, v in zip(dy, values, strict=True)], shares)
        return [
            [factor * term for term in (d, *(-t for t in drifts), *(-v * t for t in stretches))]
            for d, v in zip(dy, values, strict=True)
        ]

    return RowFormula(lambda z, counts: normalise(z, counts)[0], gradient, sizes)


FROM_OUTPUT = {
    "softmax": softmax_gradient_from_output,
    "log_softmax": log_softmax_gradient_from_output,
}

ROW_FORMULAS = {
    "softmax": RowFormula(
        softmax, lambda z, counts, dy: softmax_gradient_from_output(softmax(z, counts), counts, dy)
    ),
    "log_softmax": RowFormula(
        log_softmax,
        lambda z, counts, dy: log_softmax_gradient_from_output(log_softmax(z, counts), counts, dy),
    ),
    "logsumexp": RowFormula(
        logsumexp, lambda z, counts, dy: [[dy[0] * p] for p in softmax(z, counts)]
    ),
    "sparsemax": RowFormula(sparsemax, sparsemax_gradient),
    "softmax_cross_entropy": RowFormula(cross_entropy, cross_entropy_gradient),
    "layer_norm": _norm(mpf(1e-5), centred=True),
    "rms_norm": _norm(mpf(1e-6), centred=False),
    "glu": RowFormula(glu, glu_gradient),
}
