"""fastact's activations for PyTorch tensors on the CPU, with autograd.

Every name in `fastact.catalog` is a function here, and takes the same arguments.

>>> import torch
>>> import fastact.torch as ft
>>> x = torch.tensor([-1.0, 2.0], requires_grad=True)
>>> ft.leaky_relu(x, 0.5).sum().backward()
>>> x.grad
tensor([0.5000, 1.0000])
"""

import typing

import fastact as _fa
from fastact.torch._functions import Function as _Function
from fastact.torch._layer import Activation as Activation
from fastact.torch._replace import replace as replace

if typing.TYPE_CHECKING:

    def __getattr__(name: str) -> _Function: ...

else:
    _FUNCTIONS = {
        name: function
        for function in map(_Function, _fa.catalog.values())
        for name in (function.activation.name, *function.activation.aliases)
    }
    globals().update(_FUNCTIONS)
    __all__ = ["Activation", "replace", *_FUNCTIONS]
