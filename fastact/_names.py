"""Finding an activation by its name, here or in another library."""

import ast
import math
from typing import Any

from fastact._api.activation import Activation
from fastact._formulas import is_definition, read_definition
from fastact.activations.lookup import catalog

_LONGEST_CALL = 200

# Φ(z) is also gelu(z)/z, which keeps the digits that 1 + erf loses below zero.
_Z = "((x - 0.707107) / 0.282095)"
_LAPLACE = f"where({_Z} < -0.5, gelu({_Z}) / {_Z}, (1 + erf({_Z} / sqrt(2))) / 2)"
# transformers starts both weights from 0.8, and holds them and the -1e-6 in bfloat16.
_XIELU = (
    "xielu(alpha_p=0.80078125, alpha_n=0.80078125)="
    "where(x > 0, (alpha_p * x + 0.5) * x,"
    " alpha_n * expm1(minimum(x, -9.98377799987793e-07)) + (0.5 - alpha_n) * x)"
)

_OTHER_NAMES = {
    # Hugging Face's configurations
    "gelu_10": "gelu_10=minimum(gelu(x), 10)",
    "gelu_accurate": "gelu_tanh",
    "gelu_fast": "gelu_tanh",
    "gelu_new": "gelu_tanh",
    "gelu_python": "gelu",
    "gelu_python_tanh": "gelu_tanh",
    "gelu_pytorch_tanh": "gelu_tanh",
    "laplace": f"laplace={_LAPLACE}",
    "quick_gelu": "swish(beta=1.702)",
    "relu2": "squared_relu",
    "sqrtsoftplus": "sqrtsoftplus=where(x < -40, exp(x / 2), sqrt(softplus(x)))",
    "xielu": _XIELU,
    # PyTorch
    "binary_cross_entropy_with_logits": "sigmoid_cross_entropy",
    "cross_entropy": "softmax_cross_entropy",
    # ONNX and Keras
    "LayerNormalization": "layer_norm",
    "ReduceLogSumExp": "logsumexp",
    "RMSNormalization": "rms_norm",
    "SoftmaxCrossEntropyLoss": "softmax_cross_entropy",
    "ThresholdedRelu": "threshold",
    # SciPy
    "log_expit": "log_sigmoid",
}
_AMBIGUOUS = {"clip": "hard_tanh or relu6", "shrink": "hard_shrink or soft_shrink"}


def _key(name: str) -> str:
    return "".join(name.lower().replace("+", "plus").replace("-", "").replace("_", "").split())


_ENTRIES = {name: f for f in catalog.values() for name in (f.name, *f.aliases)}
_NAMES = {_key(name): name for name in (*_ENTRIES, *_OTHER_NAMES)}


def get(name: str | Activation) -> Activation:
    """Return the activation of this name or alias, ignoring case, spaces, - and _.

    Names from other libraries work too, such as those in Hugging Face's configurations. Numbers in
    brackets after the name bind its parameters. "NAME=FORMULA" defines a new activation, as
    `define` does. An activation is returned as it is.

    >>> get("Leaky ReLU")
    fastact.leaky_relu
    >>> get("gelu_new")
    fastact.gelu_tanh
    >>> get("elu(alpha=0.3)")
    fastact.elu.with_params(alpha=0.3)
    """
    if isinstance(name, Activation):
        return name
    if not isinstance(name, str):
        raise TypeError(
            f"get: expected a name or an activation, not {name!r}; "
            "fastact.define makes an activation from a formula"
        )
    if is_definition(name):
        return read_definition(name)
    head, bracket, rest = name.partition("(")
    found = _named(head)
    if not bracket:
        return found
    try:
        args, params = _arguments(bracket + rest)
        return found.with_params(*args, **params) if args or params else found
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"cannot read the activation {name!r}: {error}") from None


def _named(name: str) -> Activation:
    if known := _NAMES.get(_key(name)):
        return _ENTRIES[known] if known in _ENTRIES else get(_OTHER_NAMES[known])
    if choices := _AMBIGUOUS.get(_key(name)):
        raise ValueError(f"{name!r} can mean more than one activation: write {choices}")
    raise ValueError(f"there is no activation {name!r}. {_hint(_key(name))}")


def _hint(wrong: str) -> str:
    if wrong.startswith("learnable"):
        return "Only fastact.nn and the studies read learnable_; in PyTorch pass learnable=True."
    # A near spelling says nothing of which GELU is meant.
    if "gelu" in wrong:
        return "Did you mean gelu, which is exact, or gelu_tanh, its usual approximation?"

    import difflib

    keys = difflib.get_close_matches(wrong, _NAMES)
    if wrong and not keys:
        keys = [key for key in _NAMES if key.startswith(wrong)]
    near = [_NAMES[key] for key in keys]
    return f"Did you mean {' or '.join(near)}?" if near else f"The names are {', '.join(catalog)}."


def _arguments(brackets: str) -> tuple[list[Any], dict[str, Any]]:
    """Read "(1, b=2)", without evaluating it."""
    if len(brackets) > _LONGEST_CALL:
        raise ValueError(f"its parameters take more than {_LONGEST_CALL} characters")
    try:
        call = ast.parse(f"f{brackets}", mode="eval").body
    except SyntaxError:
        call = None
    if not isinstance(call, ast.Call) or not isinstance(call.func, ast.Name):
        raise ValueError("write one call with numbers, such as 'elu(alpha=0.3)'")
    params = {keyword.arg or "**": _number(keyword.value) for keyword in call.keywords}
    if len(params) < len(call.keywords):
        raise ValueError("a parameter is given twice")
    return [_number(node) for node in call.args], params


def _number(node: ast.expr) -> Any:
    """A number, a fraction or inf; for an axis, also None or a tuple."""
    match node:
        case ast.Constant(value) if value is None or type(value) in (int, float):
            return value
        case ast.Name("inf"):
            return math.inf
        case ast.UnaryOp(ast.USub(), operand):
            return -_number(operand)
        case ast.UnaryOp(ast.UAdd(), operand):
            return +_number(operand)
        case ast.BinOp(left, ast.Div(), right) if divisor := _number(right):
            return _number(left) / divisor
        case ast.Tuple(items):
            return tuple(map(_number, items))
    raise ValueError(f"{ast.unparse(node)} is not a number")
