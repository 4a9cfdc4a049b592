"""The cross-entropies, which take logits and so never form a probability that rounds to 0 or 1."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack

from fastact._api.activation import INF, Curve
from fastact._api.elementwise import Options, elementwise_loss
from fastact._api.rowwise import Axis, loss

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

__all__ = ["sigmoid_cross_entropy", "softmax_cross_entropy"]

WITH_GRAD = """Return the losses, and the gradient of their sum, from one sweep.

out: a tuple of two arrays."""


@loss(
    "log Σe^x − x[label]",
    "row-wise",
    derivative_formula="dy·(softmax(x) − onehot(label))",
    backward="Return the gradient with respect to the logits: for plain labels, "
    "dy·(softmax(logits) − onehot(labels)).\n\n"
    "dy has one number for each row, or one for all: 1/rows for a mean loss.",
    with_grad=WITH_GRAD,
)
def softmax_cross_entropy(
    axis: Axis = -1,
    *,
    ignore_index: int | None = None,
    label_smoothing: float = 0,
    weight: ArrayLike | None = None,
    out: object = None,
) -> Curve:
    """The loss of each row of logits, given its class: −log_softmax(logits)[label].

    A label outside 0 ≤ label < classes is a ValueError. A row with NaN or +inf, or of all −inf,
    gives NaN. `with_grad` returns the loss and its gradient from one sweep.

    This is PyTorch's cross_entropy with reduction="none". By default PyTorch averages the rows, has
    the classes on axis 1 and ignores the label −100.

    labels: integers, in the shape of the logits without `axis`. Or probabilities, as floats in the
        shape of the logits, where a 0 counts for nothing even at a logit of −inf.
    axis: the axis of the classes.
    ignore_index: rows with this integer label get a loss and a gradient of 0.
    label_smoothing: the share of the target, from 0 to 1, that is spread evenly over the classes.
    weight: one number for each class, which multiplies its part of the loss.

    >>> softmax_cross_entropy([[0.0, 0.0], [9.0, 1.0]], [1, -100], ignore_index=-100).round(4)
    array([0.6931, 0.    ])
    >>> print(softmax_cross_entropy([2.0, 0.0], [0.75, 0.25]).round(4))
    0.6269
    """
    return Curve(0, INF, monotonic=False)


@elementwise_loss(
    "−t·log σ(x) − (1 − t)·log σ(−x)",
    "loss",
    derivative_formula="dy·(σ(x) − t)",
    method_docs={
        "backward": "Return the gradient with respect to the logits: dy·(σ(logits) − targets), "
        "where pos_weight is 1.",
        "with_grad": WITH_GRAD,
    },
)
def sigmoid_cross_entropy(*, pos_weight: ArrayLike = 1, **_: Unpack[Options]) -> Curve:
    """The loss of each logit x, given the probability t of a yes: −t·log σ(x) − (1 − t)·log σ(−x).

    A sure and right prediction keeps the digits of its small loss and gradient. `with_grad` returns
    both from one sweep.

    This is PyTorch's binary_cross_entropy_with_logits with reduction="none".

    targets: from 0 to 1. They must have the logits' shape, or broadcast to it. Integer or boolean
        targets leave the result in the logits' dtype.
    pos_weight: multiplies the first term, so that a rare yes counts for more.

    >>> print(f"{sigmoid_cross_entropy(17.0, 1.0):.2g}")
    4.1e-08
    """
    return Curve(0, INF, monotonic=False)
