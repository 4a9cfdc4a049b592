"""Every form of the row kernels, callable in one way."""

import operator
from dataclasses import dataclass

import numpy as np

import fastact as fa
from tests import ulp

NAMES = [name for name, f in fa.catalog.items() if f.kind == "rowwise" and name != "glu"]
REDUCTIONS = ("logsumexp", "softmax_cross_entropy")
MASKABLE = ("softmax", "log_softmax")
NORMS = [name for name in NAMES if "eps" in fa.catalog[name].defaults]


@dataclass(frozen=True)
class RowForm:
    path: str
    # The labels are probabilities.
    soft: bool = False

    def __str__(self):
        return self.path + " soft" * self.soft

    @property
    def name(self):
        return self.path.partition(".")[0]

    @property
    def function(self):
        return operator.attrgetter(self.path)(fa)

    @property
    def has_labels(self):
        return self.name == "softmax_cross_entropy"

    def operands(self, x, axis, rng):
        """x, and random labels and dy where the form takes them."""
        per_row = np.zeros(x.shape, bool).any(axis).shape
        operands = [x]
        if self.soft:
            operands.append(ulp.cast(rng.random(x.shape) / max(x.shape[axis], 1), x.dtype))
        elif self.has_labels:
            operands.append(np.asarray(rng.integers(max(x.shape[axis], 1), size=per_row)))
        if "backward" in self.path:
            shape = per_row if self.name in REDUCTIONS else x.shape
            operands.append(ulp.cast(rng.normal(size=shape), x.dtype))
        return operands

    def sample(self, shape, dtype, axis, rng):
        """Operands that suit the form: probabilities or their logarithms if it takes an output."""
        x = ulp.cast(rng.normal(0, 2, shape), dtype)
        if "from_output" in self.path:
            x = np.asarray(fa.get(self.name)(x, axis))
        return self.operands(x, axis, rng)

    def parameters(self, shape, axes, rng):
        """Some of the form's array parameters and numbers, drawn by its description."""
        shapes = {"each": shape, "along_row": [shape[axis] for axis in axes], "single": ()}
        drawn = {}
        for operand in self.function.operands:
            if operand.role in ("param", "mask") and rng.random() < 0.5:
                values = rng.uniform(0.1, 0.9, shapes[operand.extent])
                is_boolean = operand.role == "mask" and rng.random() < 0.5
                drawn[operand.name] = values > 0.25 if is_boolean else values
        return drawn

    def __call__(self, operands, axis=-1, outs=None, **keywords):
        results = self.function(*operands, axis, out=outs and tuple(outs), **keywords)
        return list(results) if isinstance(results, tuple) else [results]


FORMS = [
    RowForm(name + method)
    for name in NAMES
    for method in ("", ".backward", ".backward_from_output", ".with_grad")
    if not method or hasattr(fa.catalog[name], method[1:])
]
FORMS += [RowForm(form.path, soft=True) for form in FORMS if form.has_labels]
MASKABLE_FORMS = [form for form in FORMS if form.name in MASKABLE]


def assert_close(got, expected, message=""):
    """For the same call on two layouts, whose sums may run in different orders."""
    for ours, theirs in zip(got, expected, strict=True):
        ours, theirs = np.asarray(ours), np.asarray(theirs)
        assert (ours.shape, ours.dtype.type) == (theirs.shape, theirs.dtype.type), message
        tolerance = ulp.eps(theirs.dtype) * (2 if theirs.itemsize == 2 else 64)
        ours, theirs = ulp.cast(ours, float), ulp.cast(theirs, float)
        size = np.abs(theirs[np.isfinite(theirs)]).max(initial=0)
        np.testing.assert_allclose(ours, theirs, 0, tolerance * size + 1e-7, err_msg=message)
