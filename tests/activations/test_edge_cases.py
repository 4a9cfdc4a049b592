"""Inputs of the kinds that break other libraries, with results from mpmath at 120 digits."""

import json
from pathlib import Path

import numpy as np
import pytest

import fastact as fa
from tests import ulp
from tests.backends import form_of
from tests.oracle import Case

EDGE_CASES = json.loads((Path(__file__).parents[1] / "data" / "edge_cases.json").read_text())


def numbers(strings):
    return np.array(strings, dtype=str).astype(np.float64)


def check_elementwise(edge, x, expected):
    params = {key: float(value) for key, value in edge["params"].items()}
    case = Case(edge["function"], edge["what"], params)
    got = form_of(fa.get(case.name), case.form)(x, **params)
    unit = case.near_zero(x, expected) * case.near_zero_unit(got.dtype)
    low, high = case.range(got.dtype)
    assert not ((got < low) | (got > high)).any()
    return got, ulp.ulp_error(got, expected, smallest_unit=unit), ulp.bound(case.form, got.dtype)


def check_rowwise(edge, x, expected):
    assert (edge["what"], edge["params"]) == ("value", {})
    got = fa.get(edge["function"])(x, axis=edge["axis"])
    z = x.astype(np.float64)
    with np.errstate(invalid="ignore"):
        below_top = z.max(edge["axis"], keepdims=True, initial=-np.inf) - z
    if edge["function"] == "log_softmax":
        gap = np.where(below_top > 0, below_top, np.inf).min(edge["axis"], keepdims=True)
        below_top = np.where(below_top == 0, gap, 0)
    limit = 8 + np.nan_to_num(below_top, posinf=0)
    return got, ulp.ulp_error(got, expected), ulp.HALF_BOUND if x.dtype == np.float16 else limit


@pytest.mark.parametrize("edge", EDGE_CASES, ids=lambda edge: edge["id"])
def test_edge_case(edge, isa):
    x, expected = numbers(edge["input"]).astype(edge["dtype"]), numbers(edge["expected"])
    check = check_rowwise if fa.get(edge["function"]).kind == "rowwise" else check_elementwise
    got, errors, limit = check(edge, x, expected)
    assert got.dtype == (x.dtype if x.dtype.kind == "f" else np.float64)
    ulp.assert_within(errors, limit, x=x, got=got, expected=expected)
