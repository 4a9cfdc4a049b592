"""The network of the CIFAR-10 study, and its training."""

import math
import time
from functools import partial

import numpy as np
from tqdm import tqdm

import fastact as fa
from fastact import nn
from fastact.nn.layer import Array
from fastact.studies.cells import Result, progress_bar
from fastact.studies.cnn.cifar10 import CLASSES, Images
from fastact.studies.cnn.results import CURVES, PAPER_ACCURACY


def cifar_trainer(activation: nn.ActivationLike, seed: int) -> nn.Trainer:
    """The study's network and optimiser, with Keras's defaults. It takes pixels from 0 to 1."""
    unit = partial(nn.activation_layer, _as_in_paper(activation))
    width = unit().inputs_per_output
    convolution, dense = partial(nn.Conv2D, init="glorot"), partial(nn.Dense, init="glorot")
    layers = [
        *(convolution(32 * width), unit(), nn.MaxPool2D()),
        *(convolution(64 * width), unit(), nn.MaxPool2D()),
        *(convolution(64 * width), unit(), nn.Flatten()),
        *(dense(64 * width), unit(), dense(len(CLASSES))),
    ]
    weights_rng, order_rng = np.random.default_rng(seed).spawn(2)
    network = nn.Network(layers, (32, 32, 3), seed=weights_rng)
    return nn.Trainer(network, nn.CrossEntropy(), nn.Adam(epsilon=1e-7), seed=order_rng)


def paper_name(activation: nn.ActivationLike) -> str | None:
    """Only a bare name takes the paper's settings. An object or a call keeps its own."""
    if not isinstance(activation, str) or "(" in activation:
        return None
    name = nn.activation_label(activation)
    return name if name in PAPER_ACCURACY else None


def _as_in_paper(activation: nn.ActivationLike) -> nn.ActivationLike:
    match paper_name(activation):
        case "leaky_relu":
            return fa.leaky_relu.with_params(alpha=0.1)
        case "prelu":
            return nn.Learnable("prelu", per_channel=True)
    return activation


def measure(
    label: str,
    activation: nn.ActivationLike,
    training: Images,
    test: Images,
    epochs: int,
    seed: int,
    progress: bool,
) -> Result:
    """Train one network, and score it on the test images after each epoch."""
    start = time.thread_time()
    trainer = cifar_trainer(activation, seed)
    data = trainer.check(*training)
    curves = np.full((epochs, len(CURVES)), np.nan)
    steps = epochs * math.ceil(len(training.labels) / trainer.batch_size)
    with progress_bar(progress, desc=label, total=steps, unit="step", leave=False) as bar:
        for epoch in range(epochs):
            try:
                train_scores = _run_epoch(trainer, data, bar)
            except nn.DivergenceError:
                break
            logits = _predict(trainer.network, test.pixels)
            test_loss = fa.softmax_cross_entropy(logits, test.labels).mean(dtype=float)
            accuracy = np.mean(logits.argmax(axis=1) == test.labels)
            curves[epoch] = *train_scores, test_loss, accuracy
            bar.set_postfix(epoch=epoch + 1, test_accuracy=f"{accuracy:.4f}")
    diverged = not np.isfinite(curves[-1]).all()
    return {
        "curves": curves,
        "predictions": np.empty(0, np.intp) if diverged else logits.argmax(axis=1),
        "diverged": diverged,
        "seconds": time.thread_time() - start,
    }


def _run_epoch(trainer: nn.Trainer, data: nn.Data, bar: tqdm) -> tuple[float, float]:
    """Return the running loss and accuracy. Scaling each batch leaves the images as bytes."""
    correct = 0

    def scale(batch: nn.Batch) -> None:
        batch.inputs /= 255

    def count(batch: nn.Batch) -> None:
        nonlocal correct
        correct += int(np.count_nonzero(batch.outputs[-1].argmax(axis=1) == batch.targets))
        bar.update()

    loss = trainer.run_epoch(data, before_step=scale, after_step=count)
    return loss, correct / len(data.targets)


def _predict(network: nn.Network, pixels: Array) -> Array:
    parts = np.array_split(pixels, math.ceil(len(pixels) / 1024))
    with np.errstate(all="ignore"):
        return np.concatenate([network.predict(part / np.float32(255)) for part in parts])
