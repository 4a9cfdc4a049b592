"""What `cnn` returns."""

from dataclasses import dataclass

from fastact.nn.layer import Array
from fastact.studies.cnn.cifar10 import Images
from fastact.studies.intervals import Interval

#: Test accuracy after 10 epochs.
PAPER_ACCURACY = {"relu": 0.7074, "leaky_relu": 0.7138, "prelu": 0.7044}
CURVES = ("train_loss", "train_accuracy", "test_loss", "test_accuracy")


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
