"""Whole trainings: the estimators, the CIFAR-10 network and the paper's grid."""

from collections.abc import Iterator
from functools import partial
from itertools import product

import numpy as np

from benchmarks.peers.results import Cell
from benchmarks.peers.section import section
from benchmarks.peers.session import Session
from fastact.speed.inputs import normal

# `Session.time` gives nanoseconds for each of this many parts.
_IN_MILLISECONDS = 10**6
_TRAINING = {"topic": "training", "unit": "ms"}


def _estimator_tasks(session: Session) -> Iterator[tuple[str, str]]:
    """Each task and dtype, once both libraries are seen to learn the same."""
    import sklearn

    from benchmarks.estimators import LIBRARIES, SETTINGS, fitted, samples

    session.versions["scikit-learn"] = sklearn.__version__
    for task, dtype in product(session.chosen(SETTINGS), ("float32", "float64")):
        models = [fitted(library, task, dtype) for library in LIBRARIES]
        ours, theirs = (model.score(*samples(task, dtype)) for model in models)
        if abs(ours - theirs) > 0.005 or models[0].t_ != models[1].t_:
            raise ValueError(f"on {task}, fastact scores {ours} and scikit-learn {theirs}")
        yield task, dtype


@section(
    "fit",
    "`MLPClassifier.fit`",
    "no slower",
    rival="scikit-learn",
    note="In float32 and float64, with the same seed and steps: the grid's network, digits with "
    "the defaults for 100 epochs, and a 784-256-256-10 network on 5,000 rows for 3 epochs. The "
    "lead is largest on small networks, since both libraries use the same matrix products.",
    **_TRAINING,
)
def fitting(session: Session) -> Iterator[Cell]:
    from benchmarks.estimators import LIBRARIES, fit

    for task, dtype in _estimator_tasks(session):
        calls = {library: partial(fit, library, task, dtype) for library in LIBRARIES}
        yield session.time(task, dtype, calls, _IN_MILLISECONDS, 1)


@section(
    "predict",
    "`MLPClassifier.predict`, on one row or all",
    "no slower",
    rival="scikit-learn",
    **_TRAINING,
)
def predicting(session: Session) -> Iterator[Cell]:
    from benchmarks.estimators import LIBRARIES, fitted, samples

    for task, dtype in _estimator_tasks(session):
        for rows, variant in ((1, "one row"), (None, "all rows")):
            X = samples(task, dtype)[0][:rows]
            calls = {name: partial(fitted(name, task, dtype).predict, X) for name in LIBRARIES}
            yield session.time(task, f"{dtype}, {variant}", calls, _IN_MILLISECONDS, 1)


@section(
    "cnn_step",
    "A step of the CIFAR-10 study's network",
    "no slower",
    rival="PyTorch",
    note="32 images, from the same weights. PyTorch runs channels last with fused Adam. Matrix "
    "products take most of a step, so the ratio depends on NumPy's BLAS.",
    **_TRAINING,
)
def cnn_steps(session: Session) -> Iterator[Cell]:
    for name in session.chosen(("relu", "leaky_relu", "prelu")):
        import torch

        from benchmarks.cnn_step import STEPS, fastact_steps, torch_steps

        session.versions["PyTorch"] = torch.__version__
        calls = {"fastact": fastact_steps(name), "PyTorch": torch_steps(name)}
        np.testing.assert_allclose(calls["PyTorch"](), calls["fastact"](), 1e-2)
        yield session.time(name, "", calls, STEPS * _IN_MILLISECONDS, 1)


@section(
    "decay",
    "Adam's step after 2,000 steps with no gradient",
    "≤ 1.3 × the usual step",
    rival="a usual step",
    is_cost=True,
    note="The moments of dead units decay towards the subnormal numbers, which many CPUs are slow "
    "to compute with. 60,000 float32 weights.",
)
def decayed_moments(session: Session) -> Iterator[Cell]:
    from fastact import nn

    for name in session.chosen(("adam",)):
        calls = {}
        for state in ("decayed", "usual"):
            gradients = normal((60_000,), seed=1)
            calls[state] = nn.Adam(1e-9).bind(normal(gradients.shape), gradients)
            calls[state]()
            gradients *= state == "usual"
            for _ in range(2000):
                calls[state]()
        yield session.time(name, "", calls, gradients.size, 1.3)


@section(
    "grid",
    "A network of the grid study, by hidden activation",
    "no slower",
    rival="the same trainer on tuned NumPy",
    **_TRAINING,
)
def grid_times(session: Session) -> Iterator[Cell]:
    from fastact.studies.grid import ACTIVATIONS, grid, report
    from fastact.studies.tables import markdown_text

    if not (names := session.chosen(ACTIVATIONS)):
        return
    result = grid(names)
    hidden, _ = result.effects()
    session.passages["grid-accuracy"] = f"Against its Table 1: {result.agreement()}."
    findings = "".join(f"- {sentence}\n" for sentence in report.time_findings(result))
    table = markdown_text(*report.effects_table(hidden))
    session.passages["grid-time"] = f"{table}\n{findings}"
    for index, name in enumerate(names):
        ours, plain = (round(1000 * hidden.seconds[it][index], 2) for it in ("fastact", "numpy"))
        yield Cell(name, "", {"fastact": ours, "NumPy": plain}, 1)
