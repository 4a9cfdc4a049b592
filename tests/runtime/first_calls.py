"""Many threads make each first call at once. Run as `python -m tests.runtime.first_calls`."""

import importlib
import sys
import sysconfig
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import ml_dtypes
import numpy as np

import fastact as fa
from fastact import nn

THREADS = 8
X = np.random.default_rng(0).standard_normal((6, 8))
DTYPES = (ml_dtypes.bfloat16, np.float32)


def race(call):
    """Return what the threads got, which has to be what one thread gets afterwards."""
    barrier = threading.Barrier(THREADS, timeout=60)

    def at_once(_):
        barrier.wait()
        return call()

    results = list(POOL.map(at_once, range(THREADS)))
    alone = call()
    for result in results:
        np.testing.assert_equal(result, alone)
    return results


def call_method(f, name, x, **options):
    method = getattr(f, name) if name else f
    data = [x] * len(method.description.required)
    result = method(*data, **options)
    return result if name == "param_grads" else np.asarray(result, np.float64)


def race_to_call(f):
    for name in ("", "derivative", "backward"):
        # where= goes through the ufunc, which is made, and learns of bfloat16, on first use.
        for dtype in DTYPES:
            race(partial(call_method, f, name, X.astype(dtype), where=True))
            race(partial(call_method, f, name, X.astype(dtype)))
    if f.learnable:
        race(partial(call_method, f, "param_grads", X))
    assert len(set(race(lambda: id(f.ufunc)))) == 1


def define_and_call():
    f = fa.define("x + sin(a * x)**2 / a + elu(x, a)", a=0.5)
    return f(X), f.derivative(X), f.param_grads(X, X)


def large_calls():
    """Through the pool, the scratch memory and whatever keeps freed outputs."""
    large = np.broadcast_to(X.astype(np.float32).ravel(), (200_000, X.size))
    return [f(large)[::1000].copy() for f in (fa.gelu, fa.softmax, fa.gelu)]


def train():
    network = nn.Network([nn.Dense(16), nn.Parametric("swish"), nn.Dense(3)], input_shape=8, seed=0)
    trainer = nn.Trainer(network, nn.CrossEntropy(), nn.Adam(), seed=0)
    trainer.fit(X, np.arange(len(X)) % 3, epochs=3)
    return network.predict(X)


def import_every_extension():
    root = Path(fa.__file__).parent
    for source in [*root.rglob("*.so"), *root.rglob("*.pyd")]:
        path = source.relative_to(root.parent)
        importlib.import_module(".".join([*path.parts[:-1], path.name.partition(".")[0]]))


if __name__ == "__main__":
    sys.setswitchinterval(1e-5)
    fa.set_num_threads(3)
    with ThreadPoolExecutor(THREADS) as POOL:
        for f in fa.catalog.values():
            if f.kind == "elementwise":
                race_to_call(f)
        race(lambda: (fa.softmax(X), fa.logsumexp(X), fa.swiglu(X, X), fa.softmax.operands))
        race(define_and_call)
        race_to_call(fa.define("x * tanh(a * x)", a=2.0))
        race(large_calls)
        race(train)
    import_every_extension()
    if sysconfig.get_config_var("Py_GIL_DISABLED"):
        assert not sys._is_gil_enabled()
