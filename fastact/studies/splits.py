"""Split samples into the rows that train and the rows that are held out."""

from typing import NamedTuple

import numpy as np

from fastact.nn.layer import Array
from fastact.studies.datasets import Samples

_VALIDATION_PARTS = 8


class Split(NamedTuple):
    """Row indices. The validation rows say when to stop training, and the test rows score it."""

    training: Array
    validation: Array
    test: Array


def shuffled_order(samples: Samples, rng: np.random.Generator) -> Array:
    """The rows at random, but sorted by class, so that every k-th one is a stratified sample."""
    return _shuffled(_strata(samples), rng)


def hold_out(order: Array, parts: int, part: int = 0) -> tuple[Array, Array]:
    """The rows kept, and the one of `parts` interleaved parts that is held out."""
    return np.delete(order, np.s_[part::parts]), order[part::parts]


def cross_validation(samples: Samples, folds: int, seed: int, fold: int) -> Split:
    """One fold. Rows of one group or one time stay together, and the past predicts the future."""
    _require_enough("different times", samples.times, folds + 2, folds)
    # With two folds, each must have a group to train on and one to validate on.
    _require_enough("groups", samples.groups, 4 if folds == 2 else folds, folds)
    if samples.times is not None:
        periods = np.array_split(np.arange(samples.times.max() + 1), folds + 1)
        past = np.concatenate(periods[: fold + 1])
        cut = len(past) - max(1, len(past) // _VALIDATION_PARTS)
        return _rows_of(samples.times, past[:cut], past[cut:], periods[fold + 1])
    strata = _strata(samples)
    if samples.groups is not None:
        # A group counts as its rarest class, which spreads that class over the folds.
        rarity = np.bincount(strata).argsort(kind="stable").argsort()[strata]
        strata = np.full(samples.groups.max() + 1, rarity.max())
        np.minimum.at(strata, samples.groups, rarity)
    rest, test = hold_out(_shuffled(strata, np.random.default_rng(seed)), folds, fold)
    parts = (*hold_out(rest, _VALIDATION_PARTS), test)
    return Split(*parts) if samples.groups is None else _rows_of(samples.groups, *parts)


def _require_enough(what: str, units: Array | None, least: int, folds: int) -> None:
    if units is not None and (found := units.max() + 1) < least:
        raise ValueError(f"{folds} folds need at least {least} {what}, and the data has {found}")


def _strata(samples: Samples) -> Array:
    classifying = samples.task == "classification"
    return samples.targets if classifying else np.zeros(len(samples.targets), int)


def _shuffled(strata: Array, rng: np.random.Generator) -> Array:
    order = rng.permutation(len(strata))
    return order[np.argsort(strata[order], kind="stable")]


def _rows_of(units: Array, *parts: Array) -> Split:
    return Split(*(np.flatnonzero(np.isin(units, part)) for part in parts))
