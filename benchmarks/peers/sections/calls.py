"""Small inputs and containers, where the call itself takes the time."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy import special

import fastact
from benchmarks.peers.results import Cell
from benchmarks.peers.section import section
from benchmarks.peers.session import ELEMENTWISE, Session
from fastact.speed.inputs import normal
from fastact.speed.timing import check_agreement

_COST_OF_A_CALL = {"is_cost": True, "unit": "ns per call", "topic": "calls"}


def _beside_exp(session: Session, name: str, dtype: str, limit: float) -> Cell:
    x = normal((16,), dtype)
    calls = {"fastact": partial(fastact.catalog[name], x), "np.exp": partial(np.exp, x)}
    return session.time(name, "", calls, 1, limit)


@section(
    "small",
    "A call on 16 elements",
    "≤ 1.25 × np.exp; softmax ≤ 3 ×",
    rival="`np.exp`",
    **_COST_OF_A_CALL,
)
def small_calls(session: Session) -> Iterator[Cell]:
    for name in session.chosen((*ELEMENTWISE, "softmax")):
        yield _beside_exp(session, name, "float32", 3 if name == "softmax" else 1.25)


@section(
    "small_half",
    "A call on 16 float16 elements",
    "≤ 1 × np.exp",
    rival="`np.exp`",
    **_COST_OF_A_CALL,
)
def small_half_calls(session: Session) -> Iterator[Cell]:
    for name in session.chosen(("exponential", "sigmoid", "tanh", "elu", "gelu", "relu")):
        yield _beside_exp(session, name, "float16", 1)


@section(
    "python",
    "sigmoid of a Python float or a short list",
    "a float ≤ 1.25 ×, a list ≤ 1 × scipy.special.expit",
    rival="`scipy.special.expit`",
    **_COST_OF_A_CALL,
)
def python_objects(session: Session) -> Iterator[Cell]:
    inputs = {
        "a float": (0.3, 1.25),
        "a list of 3": ([0.3, -1.2, 2.5], 1),
        "a list of 16": (normal((16,)).tolist(), 1),
    }
    for name in session.chosen(("sigmoid",)):
        for variant, (x, limit) in inputs.items():
            calls = {"fastact": partial(fastact.sigmoid, x), "SciPy": partial(special.expit, x)}
            yield session.duel(name, variant, calls, 1, limit)


@section(
    "dataframe",
    "softmax of a 1,000 × 20 DataFrame",
    "≤ 1 × SciPy's",
    rival="SciPy's, with the labels put back",
    **_COST_OF_A_CALL,
)
def dataframe(session: Session) -> Iterator[Cell]:
    import pandas as pd

    frame = pd.DataFrame(normal((1000, 20), np.float64)).add_prefix("class ")

    def with_scipy() -> Any:
        values = special.softmax(frame.to_numpy(), axis=-1)
        return pd.DataFrame(values, frame.index, frame.columns, copy=False)

    for name in session.chosen(("softmax",)):
        calls = {"fastact": partial(fastact.softmax, frame), "SciPy": with_scipy}
        check_agreement("SciPy's softmax", with_scipy().to_numpy(), calls["fastact"]().to_numpy())
        yield session.time(name, "", calls, 1, 1)
