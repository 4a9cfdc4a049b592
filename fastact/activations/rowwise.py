"""Functions of a whole row: softmax and its relatives."""

from fastact.activations.base import INF, Curve, Definition
from fastact.activations.rowwise_forms import CrossEntropy, LogSumExp, Softmax, Sparsemax

__all__ = ["log_softmax", "logsumexp", "softmax", "softmax_cross_entropy", "sparsemax"]

FAMILY = "row-wise"

_SOFTMAX_DEFAULTS = {"axis": -1, "scale": 1, "mask": None}
_AXES = "axis: the axis of a row, a tuple of axes, or None for the whole array."
_SOFTMAX_PARAMETERS = f"""{_AXES}
    scale: multiplies x, as 1/√d does in attention. A number, or an array that broadcasts to x.
    mask: broadcasts to x. A float mask is added. A boolean mask keeps its True entries; the others
        are ignored, even NaN, and get no gradient."""

softmax = Softmax(
    Definition(
        "softmax",
        "e^z/Σe^z",
        FAMILY,
        f"""Turn each row into probabilities: e^z/Σe^z, with z = scale·x + mask.

    A row with NaN or +inf, or of all −inf, gives NaN. An entry that a boolean mask drops gives 0,
    even where that empties its row.

    SciPy's softmax defaults to the whole array, which is axis=None here.

    {_SOFTMAX_PARAMETERS}

    >>> softmax([1.0, 1.0, 5.0], mask=[True, True, False])
    array([0.5, 0.5, 0. ])
    """,
        _SOFTMAX_DEFAULTS,
        Curve(0, 1),
    )
)

log_softmax = Softmax(
    Definition(
        "log_softmax",
        "z − log Σe^z",
        FAMILY,
        f"""Turn each row into log-probabilities: z − log Σe^z, with z = scale·x + mask.

    The largest entry keeps its digits when it is close to 0. A row with NaN or +inf, or of all
    −inf, gives NaN. An entry that a boolean mask drops gives −inf, even where that empties its row.

    SciPy's log_softmax defaults to the whole array, which is axis=None here.

    {_SOFTMAX_PARAMETERS}

    >>> print(f"{{log_softmax([20.0, 0.0])[0]:.3g}}")
    -2.06e-09
    """,
        _SOFTMAX_DEFAULTS,
        Curve(-INF, 0),
    )
)

logsumexp = LogSumExp(
    Definition(
        "logsumexp",
        "log Σe^x",
        FAMILY,
        f"""A smooth maximum of each row: log Σe^x.

    A row that is empty or all −inf gives −inf, one with +inf gives +inf, and one with NaN, NaN.

    The default is the whole array, as in SciPy and JAX. PyTorch asks for the axis.

    {_AXES}
    keepdims: whether the row's axes stay in the result, with length 1.

    >>> logsumexp([[1000.0, 1000.0], [0.0, 0.0]], axis=1).round(4).tolist()
    [1000.6931, 0.6931]
    """,
        {"axis": None, "keepdims": False},
        Curve(-INF, INF),
    )
)

sparsemax = Sparsemax(
    Definition(
        "sparsemax",
        "max(x − τ, 0), summing to 1",
        FAMILY,
        f"""The probabilities nearest to each row: max(x − τ, 0), with τ such that they sum to 1.

    Unlike softmax it gives exact zeros, which get no gradient. A row with NaN or +inf, or of all
    −inf, gives NaN. From Martins and Astudillo, "From Softmax to Sparsemax".

    {_AXES}

    >>> sparsemax([1.0, 0.5, -1.0])
    array([0.75, 0.25, 0.  ])
    """,
        {"axis": -1},
        Curve(0, 1),
    )
)

softmax_cross_entropy = CrossEntropy(
    Definition(
        "softmax_cross_entropy",
        "log Σe^x − x[label]",
        FAMILY,
        """The loss of each row of logits, given its class: −log_softmax(logits)[label].

    A label outside 0 ≤ label < classes is a ValueError. A row with NaN or +inf, or of all −inf,
    gives NaN. `with_grad` returns the loss and its gradient from one sweep.

    PyTorch's cross_entropy averages the rows, has the classes on axis 1 and ignores the label −100.

    labels: integers, in the shape of the logits without `axis`.
    axis: the axis of the classes.
    ignore_index: rows with this label get a loss and a gradient of 0, whatever their logits.

    >>> softmax_cross_entropy([[0.0, 0.0], [9.0, 1.0]], [1, -100], ignore_index=-100).round(4)
    array([0.6931, 0.    ])
    """,
        {"axis": -1, "ignore_index": None},
        Curve(0, INF, monotonic=False),
    )
)
