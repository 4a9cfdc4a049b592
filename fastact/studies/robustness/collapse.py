"""Why a network needs its activations: without them it is one matrix."""

from dataclasses import dataclass

import numpy as np

from fastact import nn
from fastact.nn.layer import Array
from fastact.studies.probes import hidden_outputs


@dataclass(frozen=True)
class Collapse:
    """A trained network on some samples, beside the product of its dense layers."""

    #: Each hidden layer's activations, with a row per sample.
    layers: list[Array]
    logits: Array
    #: The logits that the product alone gives.
    collapsed_logits: Array
    #: The logits of the affine map that is nearest to the network, by least squares.
    fitted_logits: Array

    @property
    def error(self) -> float:
        """The largest difference from the product's logits, as a share of the largest logit."""
        return self._relative(self.collapsed_logits)

    @property
    def fitted_error(self) -> float:
        """The same for the nearest affine map."""
        return self._relative(self.fitted_logits)

    def _relative(self, logits: Array) -> float:
        return float(np.abs(logits - self.logits).max() / np.abs(self.logits).max())


def collapse(trainer: nn.Trainer, X: Array, y: Array) -> Collapse:
    """Multiply out a network's dense layers, as if it had no activations."""
    matrix, bias = np.eye(X.shape[1]), np.zeros(X.shape[1])
    for layer in trainer.network.layers:
        if isinstance(layer, nn.Dense):
            weights = layer.parameters["weights"].value
            matrix, bias = matrix @ weights, bias @ weights + layer.parameters["bias"].value
    logits = trainer.network.predict(X)
    design = np.column_stack([X, np.ones(len(X))])
    fitted = design @ np.linalg.lstsq(design, logits)[0]
    return Collapse(hidden_outputs(trainer, X, y), logits, X @ matrix + bias, fitted)
