"""The catalogue, and finding an activation by name."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

from fastact import activations
from fastact.activations.base import Activation

_KINDS = ("elementwise", "rowwise", "gated")
_ENTRIES = [entry for entry in vars(activations).values() if isinstance(entry, Activation)]

catalog: Mapping[str, Activation] = MappingProxyType(
    {f.name: f for f in sorted(_ENTRIES, key=lambda f: (_KINDS.index(f.kind), f.name))}
)


def _key(name: str) -> str:
    return "".join(name.lower().replace("+", "plus").replace("-", "").replace("_", "").split())


_NAMES = {_key(name): name for f in catalog.values() for name in (f.name, *f.aliases)}


def get(name: str | Activation) -> Activation:
    """Return the activation of this name or alias, ignoring case, spaces, - and _.

    An activation is returned as it is.

    >>> get("Leaky ReLU")
    fastact.leaky_relu
    """
    if isinstance(name, Activation):
        return name
    if not isinstance(name, str):
        raise TypeError(f"get: expected a name or an activation, not {name!r}")
    if _key(name) in _NAMES:
        found: Activation = getattr(activations, _NAMES[_key(name)])
        return found

    import difflib

    keys = difflib.get_close_matches(_key(name), _NAMES)
    near = [_NAMES[key] for key in keys or [key for key in _NAMES if key.startswith(_key(name))]]
    hint = f"Did you mean {' or '.join(near)}?" if near else f"The names are {', '.join(catalog)}."
    raise ValueError(f"there is no activation {name!r}. {hint}")


def restore(name: str, bound: Mapping[str, Any]) -> Activation:
    """Pickles refer to this function, so it keeps its name and its place."""
    return catalog[name].with_params(**bound) if bound else catalog[name]
