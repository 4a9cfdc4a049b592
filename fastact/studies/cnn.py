"""A small convolutional network on CIFAR-10, once with each activation.

After Sharma, Tomar and Singh, "Impact of Activation Functions on Convolutional Neural Network
Performance for Image Classification: A CIFAR10 Study".
"""

import math
import os
import time
from dataclasses import dataclass
from functools import partial
from typing import Unpack

import numpy as np
from tqdm import tqdm

import fastact as fa
from fastact import nn
from fastact.nn.checks import positive_integer
from fastact.nn.layer import Array
from fastact.studies.cells import Result
from fastact.studies.cifar10 import CLASSES, Images, read_cifar10
from fastact.studies.cnn_figures import draw
from fastact.studies.folder import Files
from fastact.studies.intervals import Interval, mean_interval, share_interval
from fastact.studies.running import Options, Run
from fastact.studies.settings import Candidates, labelled, seed_range
from fastact.studies.tables import csv_text

#: Test accuracy after 10 epochs.
PAPER_ACCURACY = {"relu": 0.7074, "leaky_relu": 0.7138, "prelu": 0.7044}
CURVES = ("train_loss", "train_accuracy", "test_loss", "test_accuracy")

_SAMPLES_PER_CLASS = 6


@dataclass(frozen=True)
class CnnRun:
    """One activation's training. If it diverged, its accuracy and its later epochs are NaN."""

    activation: str
    accuracy: Interval
    #: Accuracy minus the first activation's, paired by test image.
    gain: Interval
    paper_accuracy: float | None
    #: A value per epoch for each of `CURVES`. The training ones run over the epoch.
    curves: dict[str, Array]
    #: Counts of test images; rows are the true classes and columns the predicted ones.
    confusion: Array
    #: CPU time.
    seconds: float
    diverged: bool


@dataclass(frozen=True)
class CnnStudy:
    """A run for each activation, and the first few training images of each class."""

    runs: list[CnnRun]
    samples: Images


def cnn(
    data: str | os.PathLike[str],
    activations: Candidates = tuple(PAPER_ACCURACY),
    *,
    epochs: int = 10,
    seed: int = 0,
    **options: Unpack[Options],
) -> CnnStudy:
    """Train on the binary distribution of CIFAR-10 at `data`, and score on its test images.

    The name "leaky_relu" has the paper's slope of 0.1, and "prelu" learns one per channel. Every
    activation starts from the same weights and sees the same batches. The intervals cover the
    choice of test images, not that of the seed. `out` receives the CSV files and figures.
    """
    epochs = positive_integer("epochs", epochs)
    (seed,) = seed_range(seed, 1)
    named = labelled(activations)
    training, test = read_cifar10(data)
    with Run("cnn", {"seed": seed}, **options) as run:
        results = run.cells(
            partial(_train, progress=options.get("progress", False)),
            [{"label": label, "activation": activation} for label, activation in named.items()],
            {"training": training, "test": test, "epochs": epochs, "seed": seed},
        )
        runs = [
            _summarise(label, activation, result, results[0], test.labels)
            for (label, activation), result in zip(named.items(), results, strict=True)
        ]
        firsts = np.concatenate(
            [np.flatnonzero(training.labels == label)[:_SAMPLES_PER_CLASS] for label in range(10)]
        )
        study = CnnStudy(runs, Images(training.pixels[firsts], training.labels[firsts]))
        return run.finish(study, _files(study))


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


def _paper_name(activation: nn.ActivationLike) -> str | None:
    """Only a bare name takes the paper's settings; an object keeps its own."""
    if not isinstance(activation, str):
        return None
    (name,) = labelled(activation)
    return name if name in PAPER_ACCURACY else None


def _as_in_paper(activation: nn.ActivationLike) -> nn.ActivationLike:
    match _paper_name(activation):
        case "leaky_relu":
            return fa.leaky_relu.with_params(alpha=0.1)
        case "prelu":
            return nn.Learnable("prelu", per_channel=True)
    return activation


def _train(
    label: str,
    activation: nn.ActivationLike,
    training: Images,
    test: Images,
    epochs: int,
    seed: int,
    progress: bool,
) -> Result:
    start = time.thread_time()
    trainer = cifar_trainer(activation, seed)
    data = trainer.check(*training)
    curves = np.full((epochs, len(CURVES)), np.nan)
    steps = epochs * math.ceil(len(training.labels) / trainer.batch_size)
    with tqdm(desc=label, total=steps, unit="step", leave=False, disable=not progress) as bar:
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


def _summarise(
    label: str, activation: nn.ActivationLike, result: Result, first: Result, labels: Array
) -> CnnRun:
    accuracy = gain = Interval(math.nan, math.nan, math.nan)
    confusion = np.zeros((len(CLASSES), len(CLASSES)), int)
    if not result["diverged"]:
        np.add.at(confusion, (labels, result["predictions"]), 1)
        accuracy = share_interval(int(confusion.trace()), len(labels))
        if not first["diverged"]:
            right, first_right = (run["predictions"] == labels for run in (result, first))
            gain = mean_interval(right.astype(int) - first_right)
    return CnnRun(
        label,
        accuracy,
        gain,
        PAPER_ACCURACY.get(_paper_name(activation) or ""),
        dict(zip(CURVES, result["curves"].T, strict=True)),
        confusion,
        result["seconds"],
        result["diverged"],
    )


def _files(study: CnnStudy) -> Files:
    runs = study.runs
    summary = [
        {
            "activation": run.activation,
            **run.accuracy.columns("test_accuracy"),
            "paper_accuracy": run.paper_accuracy,
            **run.gain.columns("gain"),
            "epochs": len(run.curves["test_loss"]),
            "seconds": run.seconds,
            "diverged": run.diverged,
        }
        for run in runs
    ]
    curves = [
        {"activation": run.activation, "epoch": epoch, **dict(zip(CURVES, values, strict=True))}
        for run in runs
        for epoch, values in enumerate(zip(*run.curves.values(), strict=True), start=1)
    ]
    confusion = [
        {"activation": run.activation, "true_class": name, **dict(zip(CLASSES, row, strict=True))}
        for run in runs
        for name, row in zip(CLASSES, run.confusion, strict=True)
    ]
    yield "cnn.csv", csv_text(summary)
    yield "cnn_curves.csv", csv_text(curves)
    yield "cnn_confusion.csv", csv_text(confusion)
    yield from draw(study).items()
