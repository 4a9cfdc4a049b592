"""JAX, with each operation compiled whole."""

from functools import cache, partial
from typing import Any

import jax
import numpy as np
from jax import nn
from jax import numpy as jnp

from benchmarks.peers.libraries import ATTENTION_SCALE, Array, Operation
from fastact.speed.timing import Call

VERSION = jax.__version__
jax.config.update("jax_enable_x64", True)
# Otherwise each call pays for a hand-over to another thread.
jax.config.update("jax_cpu_enable_async_dispatch", False)

_ELEMENTWISE: dict[str, Operation] = {
    "exponential": jnp.exp,
    "sin": jnp.sin,
    "absolute": jnp.abs,
    "relu": nn.relu,
    "relu6": nn.relu6,
    "leaky_relu": nn.leaky_relu,
    "prelu": partial(nn.leaky_relu, negative_slope=0.25),
    "elu": nn.elu,
    "celu": nn.celu,
    "selu": nn.selu,
    "gelu": partial(nn.gelu, approximate=False),
    "gelu_tanh": nn.gelu,
    "swish": nn.silu,
    "hard_swish": nn.hard_swish,
    "mish": nn.mish,
    "sigmoid": nn.sigmoid,
    "log_sigmoid": nn.log_sigmoid,
    "hard_sigmoid": nn.hard_sigmoid,
    "sparse_sigmoid": nn.sparse_sigmoid,
    "tanh": jnp.tanh,
    "hard_tanh": nn.hard_tanh,
    "softsign": nn.soft_sign,
    "softplus": nn.softplus,
    "squareplus": nn.squareplus,
    "sparse_plus": nn.sparse_plus,
}


def _backward(function: Operation, x: jax.Array, dy: jax.Array) -> Any:
    return jax.vjp(function, x)[1](dy)[0]


def _slope(function: Operation, x: jax.Array) -> Any:
    return jax.jvp(function, (x,), (jnp.ones_like(x),))[1]


def _on_halves(function: Operation, x: jax.Array) -> Any:
    gate, value = jnp.split(x, 2, -1)
    return function(gate) * value


def _cross_entropy(logits: jax.Array, labels: jax.Array, axis: int) -> Any:
    chosen = jnp.take_along_axis(logits, jnp.expand_dims(labels, axis), axis)
    return nn.logsumexp(logits, axis) - chosen.squeeze(axis)


def _prelu_with_gradients(x: jax.Array, dy: jax.Array, alpha: jax.Array) -> Any:
    y, pull_back = jax.vjp(nn.leaky_relu, x, alpha)
    return y, *pull_back(dy)


def _layer_norm(x: jax.Array, weight: jax.Array, bias: jax.Array) -> Any:
    return nn.standardize(x, epsilon=1e-5) * weight + bias


def _rms_norm(x: jax.Array, weight: jax.Array) -> Any:
    return x * jax.lax.rsqrt(jnp.mean(x * x, -1, keepdims=True) + 1e-6) * weight


def _with_gradients(norm: Operation, x: jax.Array, dy: jax.Array, *params: jax.Array) -> Any:
    y, pull_back = jax.vjp(norm, x, *params)
    return y, *pull_back(dy)


OPERATIONS: dict[str, Operation] = {
    **_ELEMENTWISE,
    **{f"{name}.backward": partial(_backward, f) for name, f in _ELEMENTWISE.items()},
    **{
        f"{name}.second_derivative": partial(_slope, partial(_slope, f))
        for name, f in _ELEMENTWISE.items()
    },
    "exponential.backward_from_output": lambda y, dy: y * dy,
    "sigmoid.backward_from_output": lambda y, dy: y * (1 - y) * dy,
    "tanh.backward_from_output": lambda y, dy: (1 - y * y) * dy,
    "softmax": nn.softmax,
    "softmax.backward_from_output": lambda y, dy, axis: (
        y * (dy - (y * dy).sum(axis, keepdims=True))
    ),
    "log_softmax": nn.log_softmax,
    "logsumexp": nn.logsumexp,
    "softmax_cross_entropy": _cross_entropy,
    "masked_softmax": lambda x, mask: nn.softmax(x * ATTENTION_SCALE + mask),
    "masked_log_softmax": lambda x, mask: nn.log_softmax(x * ATTENTION_SCALE + mask),
    "swiglu_halves": partial(_on_halves, nn.silu),
    "geglu_halves": partial(_on_halves, _ELEMENTWISE["gelu"]),
    "layer_norm_affine": _layer_norm,
    "layer_norm_with_gradients": partial(_with_gradients, _layer_norm),
    "rms_norm_affine": _rms_norm,
    "rms_norm_with_gradients": partial(_with_gradients, _rms_norm),
    "prelu_with_gradients": _prelu_with_gradients,
}


@cache
def _jitted(operation: str, **keywords: Any) -> Operation:
    return jax.jit(partial(OPERATIONS[operation], **keywords))


def bind(operation: str, *arrays: Array, **keywords: Any) -> Call:
    function, own = _jitted(operation, **keywords), [jnp.array(array) for array in arrays]
    if isinstance(function(*own), tuple):
        return lambda: jax.block_until_ready(function(*own))
    return lambda: function(*own).block_until_ready()


def to_numpy(result: Any) -> Any:
    return jax.tree.map(np.asarray, result)
