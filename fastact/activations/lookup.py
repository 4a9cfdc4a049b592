"""The catalogue, and pickling its entries by name."""

import copyreg
from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

from fastact import activations
from fastact._api.activation import Activation

_KINDS = ("elementwise", "rowwise", "gated", "loss")
_ENTRIES = [entry for entry in vars(activations).values() if isinstance(entry, Activation)]

#: Every built-in activation, by name. It is a read-only mapping.
catalog: Mapping[str, Activation] = MappingProxyType(
    {f.name: f for f in sorted(_ENTRIES, key=lambda f: (_KINDS.index(f.kind), f.name))}
)


def restore(name: str, bound: Mapping[str, Any]) -> Activation:
    """Pickles refer to this function, so it keeps its name and its place."""
    return catalog[name].with_params(**bound) if bound else catalog[name]


for kind in set(map(type, _ENTRIES)):
    copyreg.pickle(kind, lambda f: (restore, (f.name, f._bound)))
