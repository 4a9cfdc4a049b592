"""The projected gradient attack on a classifier of pixels from 0 to 1.

Madry et al., "Towards Deep Learning Models Resistant to Adversarial Attacks".
"""

import numpy as np

from fastact import nn
from fastact.nn.layer import Array


def pgd(
    trainer: nn.Trainer, X: Array, y: Array, epsilon: float, steps: int, rng: np.random.Generator
) -> Array:
    """Raise each sample's loss, moving no pixel by more than `epsilon` or out of [0, 1]."""
    low, high = np.maximum(X - epsilon, 0), np.minimum(X + epsilon, 1)
    attacked: Array = low + (high - low) * rng.random(X.shape, dtype=X.dtype)
    # Long enough to cross the ball from any start, with some steps to spare.
    stride = 2.5 * epsilon / steps
    for _ in range(steps):
        attacked += stride * np.sign(trainer.input_gradients(attacked, y))
        # Unlike clip, these also bring back a pixel whose gradient overflowed to NaN.
        np.fmin(np.fmax(attacked, low, out=attacked), high, out=attacked)
    return attacked


def attacked_accuracy(
    trainer: nn.Trainer,
    X: Array,
    y: Array,
    epsilon: float,
    rng: np.random.Generator,
    *,
    steps: int = 20,
    restarts: int = 3,
) -> float:
    """The share of samples that are classified rightly as they are and after every attack."""
    standing = np.flatnonzero(trainer.network.predict(X).argmax(axis=1) == y)
    for _ in range(restarts):
        if len(standing):
            attacked = pgd(trainer, X[standing], y[standing], epsilon, steps, rng)
            standing = standing[trainer.network.predict(attacked).argmax(axis=1) == y[standing]]
    return len(standing) / len(y)
