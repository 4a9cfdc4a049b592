"""ONNX Runtime, on one thread, with every graph optimisation. It has no backward passes."""

from functools import cache, partial
from typing import Any

import onnx.parser
import onnxruntime
from onnxruntime.capi.onnxruntime_pybind11_state import NotImplemented as NoKernel

from benchmarks.peers.libraries import ATTENTION_SCALE, Array
from fastact.speed.timing import Call

VERSION = onnxruntime.__version__
_TYPES = {"float16": "float16", "float32": "float", "float64": "double", "int64": "int64"}
_MASKED = (
    f"s = Constant<value = float {{{{{ATTENTION_SCALE}}}}}>() scaled = Mul(x, s) "
    "z = Add(scaled, second) "
)
_HALVES = "gate, linear = Split<axis = -1, num_outputs = 2>(x) "

# Graphs in ONNX's text syntax, from `x` (and `second` and `third`) to `y`.
OPERATIONS = {
    "exponential": "y = Exp(x)",
    "sin": "y = Sin(x)",
    "absolute": "y = Abs(x)",
    "relu": "y = Relu(x)",
    "relu6": "low = Constant<value = {type} {{0}}>() high = Constant<value = {type} {{6}}>() "
    "y = Clip(x, low, high)",
    "leaky_relu": "y = LeakyRelu(x)",
    "prelu": "y = LeakyRelu<alpha = 0.25>(x)",
    "rrelu": f"y = LeakyRelu<alpha = {11 / 48}>(x)",
    "threshold": "y = ThresholdedRelu(x)",
    "elu": "y = Elu(x)",
    "celu": "y = Celu(x)",
    "selu": "y = Selu(x)",
    "gelu": "y = Gelu(x)",
    "gelu_tanh": 'y = Gelu<approximate = "tanh">(x)',
    "swish": "s = Sigmoid(x) y = Mul(x, s)",
    "hard_swish": "y = HardSwish(x)",
    "mish": "y = Mish(x)",
    "sigmoid": "y = Sigmoid(x)",
    "log_sigmoid": "n = Neg(x) s = Softplus(n) y = Neg(s)",
    "hard_sigmoid": f"y = HardSigmoid<alpha = {1 / 6}>(x)",
    "sparse_sigmoid": "y = HardSigmoid<alpha = 0.5>(x)",
    "tanh": "y = Tanh(x)",
    "hard_tanh": "low = Constant<value = {type} {{-1}}>() high = Constant<value = {type} {{1}}>() "
    "y = Clip(x, low, high)",
    "softsign": "y = Softsign(x)",
    "softplus": "y = Softplus(x)",
    "hard_shrink": "y = Shrink(x)",
    "soft_shrink": "y = Shrink<bias = 0.5>(x)",
    "softmax": "y = Softmax<axis = {axis}>(x)",
    "log_softmax": "y = LogSoftmax<axis = {axis}>(x)",
    "logsumexp": "axes = Constant<value_ints = [{axis}]>() "
    "y = ReduceLogSumExp<keepdims = 0>(x, axes)",
    "softmax_cross_entropy": "axes = Constant<value_ints = [{axis}]>() "
    "logs = LogSoftmax<axis = {axis}>(x) index = Unsqueeze(second, axes) "
    "chosen = GatherElements<axis = {axis}>(logs, index) flat = Squeeze(chosen, axes) "
    "y = Neg(flat)",
    "masked_softmax": _MASKED + "y = Softmax(z)",
    "masked_log_softmax": _MASKED + "y = LogSoftmax(z)",
    "layer_norm_affine": "y = LayerNormalization(x, second, third)",
    "rms_norm_affine": "y = SimplifiedLayerNormalization<epsilon = 1e-6>(x, second)",
    "swiglu_halves": _HALVES + "s = Sigmoid(gate) g = Mul(gate, s) y = Mul(g, linear)",
    "geglu_halves": _HALVES + "g = Gelu(gate) y = Mul(g, linear)",
}


@cache
def _session(text: str) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    model = onnx.parser.parse_model(text)
    model.graph.output[0].type.tensor_type.ClearField("shape")
    return onnxruntime.InferenceSession(model.SerializeToString(), options)


def bind(operation: str, *arrays: Array, axis: int = -1) -> Call | None:
    element = _TYPES.get(arrays[0].dtype.name)
    if element is None:
        return None
    feed = dict(zip(("x", "second", "third"), arrays, strict=False))
    inputs = ", ".join(f"{_TYPES[a.dtype.name]}{list(a.shape)} {name}" for name, a in feed.items())
    body = OPERATIONS[operation].format(type=element, axis=axis)
    try:
        session = _session(
            f'<ir_version: 10, opset_import: ["": 21]> g ({inputs}) => ({element} y) {{ {body} }}'
        )
    except NoKernel:
        return None
    # On a CPU, `run` reads NumPy arrays in place: they are the runtime's own type.
    return partial(session.run, ["y"], feed)


def to_numpy(result: Any) -> Any:
    return result[0]
