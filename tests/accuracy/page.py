"""Writes docs/accuracy.md from the sweep's results, and samples the other libraries for it."""

import numpy as np

import fastact as fa
from benchmarks.peers import libraries
from fastact.speed.timing import processor
from tests import ulp
from tests.accuracy.sampled import Worst, strided_float32
from tests.oracle import FORMS, Expected

PEERS = {"PyTorch": "PyTorch", "JAX": "JAX", "ORT": "ONNX Runtime", "NumPy": "NumPy"}
PEER_STRIDE = 4099

TEMPLATE = """\
# Accuracy

What fastact promises about its results, and the worst errors found. `make accuracy` checks **all
2³² float32 inputs** of every element-wise value and derivative, and writes this page.

{verdict}

{summary}
## Promises

| Topic | Promise |
|---|---|
| float32, float64 | Values within 4 ULP and derivatives within 8, tails included. Within 0.5 of a \
zero away from the origin, an absolute error of 2·eps also passes. A parameter other than the \
default may add the effect of rounding its product with x once |
| float16, bfloat16 | Within 1 ULP: computed in float32 and rounded once |
| Range and sign | Never outside `f.range` (rounded to the dtype), never of the wrong sign |
| Underflow | A result below the smallest normal float32, float64 or bfloat16 may be zero. A \
subnormal input counts as non-zero |
| ±inf, NaN | The limit at ±inf; NaN for NaN. No overflow on the way to a finite result, and no \
floating-point warning |
| Kinks | The derivative that PyTorch gives |
| Products | `backward` is within 2 ULP of dy·`derivative(x)`, and 0 on a flat piece whatever dy \
is. A gated value is within 2 ULP of f(gate)·value |
| Rows | From z = scale·x + mask as rounded: softmax within 8 + \\|z − max\\| ULP; log_softmax and \
cross-entropy within 8 ULP plus, for the largest entry, its gap to the next; logsumexp within \
4·eps·max(1, \\|result\\|, \\|max z\\|) |
| Sums | Row gradients and `param_grads` within 16·eps·Σ\\|terms\\| |
| Same bits | On one back end, an element's result does not depend on position, strides, size or \
threads. Rows and parameter gradients do not depend on the threads |

`make test` checks each of these on every back end of the machine.

## Worst float32 errors

Each cell is the worst error in ULP, with its input in brackets. ∞ is a wrong sign, a wrong NaN or
a wrong infinity, and a dash means that the library lacks the function.

fastact's columns cover every input. {peer_note}

### Values

{value}
### Derivatives

{derivative}
## Worst errors in the other types

Over the same back ends: every float16 and bfloat16 input, and about {samples:,} float64 inputs per
function (random ones of all magnitudes, and the neighbours of kinks, zeros and underflow) against
mpmath.

{other_types}
## Method

- An error is the distance to the exact result, in units of the dtype's spacing there (ULP). Near a
  zero away from the origin the unit is at least eps/2 for a value and eps/4 for a derivative, so
  that the absolute bound reads as 4 and 8 too.
- Each formula is written once, in `tests/reference.py`, and shares nothing with the kernels. It
  runs in mpmath at 128 bits and in float64 on NumPy and SciPy. The tests hold the two within
  0.0001 float32 ULP of each other.
- The sweep evaluates the float64 formula at 8 nodes in each run of 32,768 consecutive floats and
  interpolates. A run with a kink or a zero, or whose polynomial is off by 0.001 ULP at any of 9
  further nodes, is evaluated directly. Each error above is then measured again without
  interpolation.
- A back end that the machine cannot run natively, such as NEON under QEMU, gets the strided sweep.

| Command | Checks |
|---|---|
| `python -m tests.accuracy` | Everything, as `make accuracy` does; `--resume` continues it |
| `python -m tests.accuracy gelu mish` | Those functions; the others' results are kept in \
`results/accuracy/` |
| `python -m tests.accuracy --stride 4099` | One float32 in 4,099, the other types, `backward` and \
other parameters |
| The same with `--driver COMMAND --isa neon` | The kernels in `tests/native/driver.c`, under an \
emulator |
| `FASTACT_TEST_HUGE=1 pytest tests/activations/test_huge.py` | Arrays above 2³¹ elements (5 GB) |
"""

PEER_NOTE = """\
The others cover one input in {stride:,}, without
subnormals, infinities and NaN, and with no check of the range, so their true worst may be larger.
They are {versions}. Derivatives come from automatic differentiation in PyTorch and JAX. "NumPy" is
`fastact.baselines`: ordinary formulas chosen for speed, not for their tails. Most large errors are
in a tail, where the exact result is tiny and the absolute error is too."""


def table(header, rows):
    rule = ["---", *["---:"] * (len(header) - 1)]
    return "".join(f"| {' | '.join(row)} |\n" for row in (header, rule, *rows))


def error_text(error):
    if error >= 1e30:
        return "∞"
    return f"{error:.2f}" if error < 100 else f"{error:.0f}" if error < 1e4 else f"{error:.0e}"


def cell(worst, digits=None):
    if worst is None:
        return "–"
    error, x = worst
    if error < 0.005:
        return "0"
    return f"{error_text(error)} ({f'{x:.{digits}g}' if digits else str(np.float32(x))})"


def installed_peers():
    versions = {}
    for peer, title in PEERS.items():
        try:
            versions[peer] = f"{title} {libraries.load(peer).VERSION}"
        except ModuleNotFoundError as error:
            print(f"No column for {title}: {error} (see benchmarks/peers/requirements.txt)")
    return versions


def sample_peers(case, peers):
    x = strided_float32(PEER_STRIDE)
    x = x[np.isfinite(x)]
    x = x[np.abs(x) >= np.finfo(np.float32).smallest_normal]
    expected = Expected(case, x)
    for peer in peers:
        function = libraries.on_numpy(peer, case.form).get(case.name)
        with np.errstate(all="ignore"):
            got = function and function(x)
        yield None if got is None else Worst.of(expected.errors(got, check_range=False), x)


def float32_table(records, peers):
    isas = list(records[0][1]["float32"])
    rows = [
        [
            case.name,
            *(cell(record["float32"][isa]) for isa in isas),
            *(cell(worst, digits=3) for worst in sample_peers(case, peers)),
        ]
        for case, record in records
    ]
    return table(["Function", *isas, *(PEERS[peer] for peer in peers)], rows)


def worst_error(record, dtype):
    return max(error for error, _ in record[dtype.name].values())


def other_types_table(records):
    rows = {}
    for dtype in ulp.DTYPES[1:]:
        for case, record in records:
            rows.setdefault(case.name, [case.name]).append(error_text(worst_error(record, dtype)))
    header = [f"{dtype} {form}" for dtype in ulp.DTYPES[1:] for form in FORMS]
    return table(["Function", *header], rows.values())


def summary_table(records):
    def worst_of(form, dtype):
        error, name = max((worst_error(r, dtype), c.name) for c, r in records if c.form == form)
        return f"{error_text(error)} ({name})"

    rows = [[f"{form}s".title(), *(worst_of(form, d) for d in ulp.DTYPES)] for form in FORMS]
    return table(["Worst error in ULP", *map(str, ulp.DTYPES)], rows)


def verdict(records):
    broken = {
        case.name
        for case, record in records
        for dtype in ulp.DTYPES
        if worst_error(record, dtype) > ulp.bound(case.form, dtype)
    }
    outcome = (
        f"**A bound is broken by {', '.join(sorted(broken))}**" if broken else "All bounds hold"
    )
    isas = ", ".join(records[0][1]["float32"])
    return f"{outcome} in fastact {fa.info().version} on {isas}; {processor()}."


def render(records, samples):
    """`records` pairs each case with its worst errors, by dtype and then by back end."""
    peers = installed_peers()
    float32_tables = {
        form: float32_table(
            [pair for pair in records if pair[0].form == form],
            [peer for peer in peers if libraries.on_numpy(peer, form)],
        )
        for form in FORMS
    }
    return TEMPLATE.format(
        verdict=verdict(records),
        summary=summary_table(records),
        peer_note=PEER_NOTE.format(stride=PEER_STRIDE, versions=", ".join(peers.values())),
        other_types=other_types_table(records),
        samples=samples,
        **float32_tables,
    )
