"""Writes docs/accuracy.md from the sweep's results, and samples the other libraries for it."""

from pathlib import Path

import numpy as np

import fastact as fa
from benchmarks.peers import libraries
from fastact.speed.timing import processor
from tests import ulp
from tests.accuracy.sampled import Worst, strided_float32
from tests.oracle import FORMS, Expected
from tests.reference import straight

PEERS = {"PyTorch": "PyTorch", "JAX": "JAX", "ORT": "ONNX Runtime", "NumPy": "NumPy"}
PEER_STRIDE = 16411
PEER_FORMS = ("value", "derivative")

TEMPLATE = Path(__file__).with_name("page.md")

PEER_NOTE = """\
For comparison, the other libraries were tried on one input in {stride:,}, leaving out subnormal
numbers, infinities and NaN, so their true worst may be larger. They are {versions}. PyTorch and JAX
find derivatives by automatic differentiation. "NumPy" is `fastact.baselines`: the usual formulas,
chosen for speed. Most of the large errors are in a tail, where the exact result is tiny."""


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


def label(case):
    params = ", ".join(f"{key}={value}" for key, value in case.params.items())
    return f"{case.name}({params})" if params else case.name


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
    expected = peers and Expected(case, x)
    for peer in peers:
        function = libraries.on_numpy(peer, case.form).get(label(case))
        with np.errstate(all="ignore"):
            got = function and function(x)
        yield None if got is None else Worst.of(expected.errors(got, check_range=False), x)


def float32_table(records, peers):
    isas = list(records[0][1]["float32"])
    rows = [
        [
            label(case),
            *(cell(record["float32"][isa]) for isa in isas),
            *(cell(worst, digits=3) for worst in sample_peers(case, peers)),
        ]
        for case, record in records
        if case.form != "second_derivative" or case.formula.second_derivative is not straight
    ]
    return table(["Function", *isas, *(PEERS[peer] for peer in peers)], rows)


def worst_error(record, dtype):
    return max(error for error, _ in record[dtype.name].values())


def other_types_table(records):
    rows = {}
    for dtype in ulp.DTYPES[1:]:
        for case, record in records:
            cells = rows.setdefault(label(case), {}).setdefault(dtype, [])
            cells.append(error_text(worst_error(record, dtype)))
    return table(
        ["Function", *map(str, ulp.DTYPES[1:])],
        [[name, *map(" / ".join, cells.values())] for name, cells in rows.items()],
    )


def summary_table(records):
    def worst_of(form, dtype):
        error, name = max((worst_error(r, dtype), label(c)) for c, r in records if c.form == form)
        return f"{error_text(error)} ({name})"

    rows = [
        [f"{form}s".replace("_", " ").capitalize(), *(worst_of(form, d) for d in ulp.DTYPES)]
        for form in FORMS
    ]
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
            [peer for peer in peers if form in PEER_FORMS and libraries.on_numpy(peer, form)],
        )
        for form in FORMS
    }
    return TEMPLATE.read_text(encoding="utf-8").format(
        verdict=verdict(records),
        summary=summary_table(records),
        peer_note=PEER_NOTE.format(stride=PEER_STRIDE, versions=", ".join(peers.values())),
        other_types=other_types_table(records),
        samples=samples,
        **float32_tables,
    )
