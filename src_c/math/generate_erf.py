"""Fit the polynomial of erf.h, and write erf_coefficients.h beside this file."""

from collections.abc import Iterator
from pathlib import Path

import mpmath as mp
from generate_coefficients import PRECISIONS, array, constant, fit_polynomial


def header() -> Iterator[str]:
    yield "/* Written by generate_erf.py. From ERF_REACH on, erf rounds to 1. */"
    for precision in PRECISIONS[1:]:
        reach = mp.mpf(precision.pick(4, 6))
        series = fit_polynomial(
            precision,
            lambda a: -mp.log(mp.erfc(a)) / a - 1,
            (mp.mpf(0), reach),
            precision.pick(7, 22),
            lambda a: a * mp.erfc(a) / mp.erf(a),
        )
        yield f"#if PRECISION == {precision.accuracy}"
        yield constant(precision, "ERF_REACH", reach)
        yield array(precision, "ERF_SERIES", series)
        yield "#endif"


if __name__ == "__main__":
    Path(__file__).with_name("erf_coefficients.h").write_text("\n".join(header()) + "\n")
