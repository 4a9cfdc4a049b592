"""The activation object that `define` returns."""

from collections.abc import Mapping
from typing import Any, cast

from fastact._api.activation import Curve, Definition
from fastact._api.elementwise import Elementwise
from fastact._formulas.forms import Forms
from fastact._formulas.graph import Listing, Node

FAMILY = "defined"
# The ends of the range, whether it is monotonic, and whether it is centred on zero.
Properties = tuple[float | None, float | None, bool | None, bool | None]


class Defined(Elementwise[...]):
    """An element-wise activation that was made from a formula by `fastact.define`."""

    @property
    def _forms(self) -> Forms:
        return cast("Forms", self._definition.forms)

    @property
    def _graph(self) -> Node:
        return self._forms.graph

    @property
    def learnable(self) -> tuple[str, ...]:
        """Every parameter."""
        return tuple(self.defaults)

    @property
    def range(self) -> tuple[float, float] | None:  # type: ignore[override]
        """The lowest and highest value or limit, if `define` was given them."""
        low, high, _, _ = self._curves()[0]
        return None if low is None else (low, high)

    @property
    def monotonic(self) -> bool | None:  # type: ignore[override]
        """Whether the function never falls or never rises, if `define` was told."""
        return self._curves()[0].monotonic

    @property
    def zero_centered(self) -> bool | None:  # type: ignore[override]
        """Whether f(-x) = -f(x), if `define` was told."""
        return self._curves()[0].zero_centered

    def __reduce__(self) -> tuple[Any, ...]:
        d = self._definition
        properties = tuple(self._curves()[0])
        stored = d.name, self._forms.listing, d.defaults, d.formula, d.doc, properties, self._bound
        return restore, stored

    def __repr__(self) -> str:
        arguments = [repr(self.formula)] + [f"name={self.name!r}"] * (self.name != self.formula)
        arguments += [f"{name}={value!r}" for name, value in self.defaults.items()]
        return f"fastact.define({', '.join(arguments)})"


def restore(
    name: str,
    listing: Listing,
    defaults: Mapping[str, Any],
    formula: str,
    doc: str,
    properties: Properties,
    bound: Mapping[str, Any],
) -> Defined:
    """Pickles refer to this function, so it keeps its name, its place and its arguments."""
    curve = Curve(*cast("Any", properties))
    forms = Forms(name, listing, defaults)
    definition = Definition(name, formula, FAMILY, doc, defaults, curve, forms)
    # Binding the defaults judges them, and copies arrays.
    frozen = dict(Defined(definition).with_params(**defaults).defaults)
    return Defined(definition._replace(defaults=frozen)).with_params(**bound)


restore.__module__ = "fastact._formulas"
