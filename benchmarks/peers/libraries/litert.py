"""LiteRT, which runs XNNPACK's kernels. It keeps its own buffers, so it has a section to itself."""

import ai_edge_litert
import flatbuffers
from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.interpreter import Interpreter

from benchmarks.peers.libraries import Array
from fastact.speed.timing import Call, check_agreement

VERSION = ai_edge_litert.__version__
_CODES, _KINDS = schema.BuiltinOperator, schema.BuiltinOptions
# Each operator's code, the kind of its options, and the options.
OPERATORS = {
    "exponential": (_CODES.EXP, _KINDS.NONE, None),
    "sigmoid": (_CODES.LOGISTIC, _KINDS.NONE, None),
    "tanh": (_CODES.TANH, _KINDS.NONE, None),
    "elu": (_CODES.ELU, _KINDS.NONE, None),
    "gelu": (_CODES.GELU, _KINDS.GeluOptions, schema.GeluOptionsT(approximate=False)),
    "gelu_tanh": (_CODES.GELU, _KINDS.GeluOptions, schema.GeluOptionsT(approximate=True)),
    "softmax": (_CODES.SOFTMAX, _KINDS.SoftmaxOptions, schema.SoftmaxOptionsT(beta=1.0)),
}


def _model(name: str, shape: tuple[int, ...]) -> bytes:
    """One float32 operator, from tensor 0 to tensor 1."""
    code, kind, options = OPERATORS[name]
    tensors = [schema.TensorT(list(shape), schema.TensorType.FLOAT32, name=n) for n in "xy"]
    model = schema.ModelT(
        version=3,
        operatorCodes=[schema.OperatorCodeT(min(code, 127), builtinCode=code)],
        subgraphs=[
            schema.SubGraphT(tensors, [0], [1], [schema.OperatorT(0, [0], [1], kind, options)])
        ],
        buffers=[schema.BufferT()],
    )
    builder = flatbuffers.Builder()
    builder.Finish(model.Pack(builder), b"TFL3")
    return bytes(builder.Output())


def bind(name: str, x: Array, expected: Array) -> Call:
    """The call to time, once it is seen to run on XNNPACK and to give `expected`."""
    interpreter = Interpreter(model_content=_model(name, x.shape), num_threads=1)
    interpreter.allocate_tensors()
    if not any(step["op_name"] == "DELEGATE" for step in interpreter._get_ops_details()):
        raise RuntimeError(f"LiteRT did not hand {name} to XNNPACK")
    interpreter.set_tensor(0, x)
    # Twice, since an output that took the input's place would change what is timed.
    interpreter.invoke()
    interpreter.invoke()
    check_agreement(f"LiteRT's {name}", interpreter.get_tensor(1), expected)
    invoke: Call = interpreter.invoke
    return invoke
