"""Values and gradients agree with PyTorch and JAX, in float64 and where those are right."""

import numpy as np
import pytest

import fastact as fa

TOLERANCE = {"rtol": 1e-9, "atol": 1e-12}
KINKS = [-3, -1, -0.5, 0, 0.5, 1, 3, 6]
_random = np.random.default_rng(0)
X, DY, VALUE = _random.normal(0, 3, (3, 6, 8))
LABELS = _random.integers(8, size=6)
KEEP = (_random.random((6, 8)) < 0.7) | (np.arange(8) == 0)

# Our name, our keywords, and the same function from `torch` (t) and `torch.nn.functional` (F).
PYTORCH = [
    ("linear", {}, lambda t, F, x: t.nn.Identity()(x)),
    ("exponential", {}, lambda t, F, x: t.exp(x)),
    ("sin", {}, lambda t, F, x: t.sin(x)),
    ("absolute", {}, lambda t, F, x: t.abs(x)),
    ("relu", {}, lambda t, F, x: F.relu(x)),
    ("relu6", {}, lambda t, F, x: F.relu6(x)),
    ("squared_relu", {}, lambda t, F, x: F.relu(x).square()),
    ("leaky_relu", {}, lambda t, F, x: F.leaky_relu(x)),
    ("leaky_relu", {"alpha": 0.2}, lambda t, F, x: F.leaky_relu(x, 0.2)),
    ("prelu", {}, lambda t, F, x: t.nn.PReLU().double()(x)),
    ("rrelu", {}, lambda t, F, x: F.rrelu(x)),
    ("threshold", {"threshold": 0.5, "value": 2}, lambda t, F, x: F.threshold(x, 0.5, 2)),
    ("elu", {}, lambda t, F, x: F.elu(x)),
    ("elu", {"alpha": 0.3}, lambda t, F, x: F.elu(x, 0.3)),
    ("celu", {}, lambda t, F, x: F.celu(x)),
    ("celu", {"alpha": 2}, lambda t, F, x: F.celu(x, 2)),
    ("selu", {}, lambda t, F, x: F.selu(x)),
    ("gelu", {}, lambda t, F, x: F.gelu(x)),
    ("gelu_tanh", {}, lambda t, F, x: F.gelu(x, approximate="tanh")),
    ("swish", {}, lambda t, F, x: F.silu(x)),
    ("hard_swish", {}, lambda t, F, x: F.hardswish(x)),
    ("mish", {}, lambda t, F, x: F.mish(x)),
    ("sigmoid", {}, lambda t, F, x: t.sigmoid(x)),
    ("log_sigmoid", {}, lambda t, F, x: F.logsigmoid(x)),
    ("hard_sigmoid", {}, lambda t, F, x: F.hardsigmoid(x)),
    ("tanh", {}, lambda t, F, x: t.tanh(x)),
    ("hard_tanh", {}, lambda t, F, x: F.hardtanh(x)),
    ("hard_tanh", {"lower": -3, "upper": 0.5}, lambda t, F, x: F.hardtanh(x, -3, 0.5)),
    ("softsign", {}, lambda t, F, x: F.softsign(x)),
    ("softplus", {}, lambda t, F, x: F.softplus(x)),
    ("softplus", {"beta": 1.5}, lambda t, F, x: F.softplus(x, 1.5)),
    ("hard_shrink", {}, lambda t, F, x: F.hardshrink(x)),
    ("soft_shrink", {}, lambda t, F, x: F.softshrink(x)),
    ("tanh_shrink", {}, lambda t, F, x: F.tanhshrink(x)),
    ("softmax", {}, lambda t, F, x: F.softmax(x, -1)),
    (
        "softmax",
        {"axis": 0, "scale": 0.125, "mask": VALUE},
        lambda t, F, x: F.softmax(0.125 * x + t.tensor(VALUE), 0),
    ),
    ("log_softmax", {}, lambda t, F, x: F.log_softmax(x, -1)),
    ("logsumexp", {"axis": 1}, lambda t, F, x: t.logsumexp(x, 1)),
    ("glu", {}, lambda t, F, x: F.glu(x)),
    ("glu", {"axis": 0}, lambda t, F, x: F.glu(x, 0)),
    ("reglu", {}, lambda t, F, gate, value: F.relu(gate) * value),
    ("geglu", {}, lambda t, F, gate, value: F.gelu(gate) * value),
    ("geglu_tanh", {}, lambda t, F, gate, value: F.gelu(gate, approximate="tanh") * value),
    ("swiglu", {}, lambda t, F, gate, value: F.silu(gate) * value),
]

# Our name and keywords, and the keywords of the `jax.nn` function that `fa.get` knows by that name.
JAX = [
    *(
        (name, {}, {})
        for name in (
            *("identity", "relu", "relu6", "leaky_relu", "elu", "celu", "selu", "silu", "swish"),
            *("hard_silu", "hard_swish", "mish", "sigmoid", "log_sigmoid", "hard_sigmoid", "tanh"),
            *("sparse_sigmoid", "hard_tanh", "soft_sign", "softplus", "squareplus", "sparse_plus"),
            *("softmax", "log_softmax", "logsumexp", "glu"),
        )
    ),
    ("gelu", {}, {"approximate": False}),
    ("squareplus", {"b": 1.5}, {"b": 1.5}),
    ("softmax", {"axis": (0, 1)}, {"axis": (0, 1)}),
    ("softmax", {"mask": KEEP}, {"where": KEEP}),
    ("logsumexp", {"axis": 0, "keepdims": True}, {"axis": 0, "keepdims": True}),
]


@pytest.fixture(scope="module")
def torch():
    return pytest.importorskip("torch")


@pytest.fixture
def jax():
    jax = pytest.importorskip("jax")
    with jax.enable_x64(True):
        yield jax


def dy_for(y):
    return np.resize(DY, np.shape(y))


def torch_results(torch, function, *operands):
    leaves = [torch.tensor(operand, requires_grad=True) for operand in operands]
    y = function(*leaves)
    gradients = torch.autograd.grad(y, leaves, torch.tensor(dy_for(y.detach())))
    return y.detach().numpy(), np.array([gradient.numpy() for gradient in gradients])


def check_against_jax(jax, f, params, function):
    def value_and_gradient(x):
        y, pull_back = jax.vjp(function, x)
        return y, pull_back(np.resize(DY, y.shape))[0]

    y, dx = jax.jit(value_and_gradient)(X)
    np.testing.assert_allclose(f(X, **params), y, **TOLERANCE)
    np.testing.assert_allclose(f.backward(X, dy_for(y), **params), dx, **TOLERANCE)


@pytest.mark.parametrize(("name", "params", "theirs"), PYTORCH, ids=[row[0] for row in PYTORCH])
def test_pytorch_at_the_kinks_too(torch, name, params, theirs):
    f, x = fa.get(name), np.vstack([X[1:], KINKS])
    operands = (x, VALUE) if f.kind == "gated" else (x,)
    y, gradients = torch_results(
        torch, lambda *leaves: theirs(torch, torch.nn.functional, *leaves), *operands
    )
    np.testing.assert_allclose(f(*operands, **params), y, **TOLERANCE)
    ours = np.reshape(f.backward(*operands, dy_for(y), **params), gradients.shape)
    # PyTorch's hardsigmoid gradient has its 1/6 in float32.
    tolerance = {"rtol": 1e-7} if name == "hard_sigmoid" else TOLERANCE
    np.testing.assert_allclose(ours, gradients, **tolerance)


def test_pytorch_prelu_slopes(torch):
    slopes = np.linspace(0.1, 0.8, 8)
    leaf = torch.tensor(slopes, requires_grad=True)
    y = torch.nn.functional.prelu(torch.tensor(X), leaf)
    y.backward(torch.tensor(DY))
    np.testing.assert_allclose(fa.prelu(X, slopes), y.detach(), **TOLERANCE)
    np.testing.assert_allclose(fa.prelu.param_grads(X, DY, slopes)["alpha"], leaf.grad, **TOLERANCE)


@pytest.mark.parametrize("ignored", [-100, int(LABELS[0])])
def test_pytorch_cross_entropy(torch, ignored):
    def theirs(x):
        labels, loss = torch.tensor(LABELS), torch.nn.functional.cross_entropy
        return loss(x, labels, reduction="none", ignore_index=ignored)

    loss, (gradient,) = torch_results(torch, theirs, X)
    f, dy = fa.softmax_cross_entropy, dy_for(loss)
    our_loss, our_gradient = f.with_grad(X, LABELS, ignore_index=ignored)
    np.testing.assert_allclose([f(X, LABELS, ignore_index=ignored), our_loss], [loss] * 2, 1e-9)
    np.testing.assert_allclose(our_gradient * dy[:, None], gradient, **TOLERANCE)
    ours = f.backward(X, LABELS, dy, ignore_index=ignored)
    np.testing.assert_allclose(ours, gradient, **TOLERANCE)


@pytest.mark.parametrize(("name", "params", "keywords"), JAX, ids=[row[0] for row in JAX])
def test_jax(jax, name, params, keywords):
    check_against_jax(jax, fa.get(name), params, lambda x: getattr(jax.nn, name)(x, **keywords))


def test_the_gelu_of_jax_is_gelu_tanh(jax):
    check_against_jax(jax, fa.gelu_tanh, {}, jax.nn.gelu)
