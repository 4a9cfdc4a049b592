"""Check a study's settings, and label its activations, before anything is trained."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np

import fastact as fa
from fastact import nn
from fastact.nn.activations import is_pair
from fastact.nn.checks import positive_integer
from fastact.nn.labels import shortened

Candidates: TypeAlias = "Iterable[nn.ActivationLike] | Mapping[str, nn.ActivationLike]"

MOST_SEEDS = 1000
MOST_EPOCHS = 1_000_000
MOST_UNITS = 100_000
MOST_LAYERS = 1000


def labelled(
    activations: Candidates, label_of: Callable[[Any], str] = nn.activation_label
) -> dict[str, nn.ActivationLike]:
    """Key each activation by its label. A mapping brings its own."""
    if isinstance(activations, Mapping):
        pairs = [(str(label), activation) for label, activation in activations.items()]
    else:
        alone = isinstance(activations, str | fa.Activation | nn.ActivationLayer)
        listed: Any = [activations] if alone or is_pair(activations) else activations
        listed = list(listed)
        pairs = list(zip(shortened(list(map(label_of, listed))), listed, strict=True))
    require_distinct("activations", [label for label, _ in pairs])
    for _, activation in pairs:
        nn.activation_layer(activation)
    return dict(pairs)


def one_or_more(sizes: Any) -> list[Any]:
    """A single size stands for a list of one."""
    return list(sizes) if np.iterable(sizes) else [sizes]


def require_distinct(what: str, values: Iterable[object]) -> None:
    """Refuse an empty list, and a repeat, which would be counted as independent evidence."""
    counts = Counter(values)
    if not counts:
        raise ValueError(f"{what} must not be empty")
    for value, times in counts.items():
        if times > 1:
            raise ValueError(f"{what} must differ, but {value!r} comes twice")


def require_among(what: str, name: object, names: Collection[str]) -> None:
    """Refuse a name that a result does not have, and list those that it has."""
    if name not in names:
        raise ValueError(f"there is no {what} {name!r}, only {', '.join(map(repr, names))}")


def count(name: str, value: object, most: int) -> int:
    """A whole number from 1 to `most`."""
    number = positive_integer(name, value)
    if number > most:
        raise ValueError(f"{name} must be at most {most:,}, not {number:,}")
    return number


def seed_range(seed: int, seeds: int) -> range:
    """That many seeds, from `seed` on."""
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise ValueError(f"seed must be a whole number from 0 up, not {seed!r}")
    return range(seed, seed + count("seeds", seeds, MOST_SEEDS))
