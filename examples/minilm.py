"""Sentence embeddings from sentence-transformers/all-MiniLM-L6-v2 in plain NumPy.

Between its matrix products a transformer needs GELU, softmax and the layer norm. The forward pass
runs with NumPy's formulas for those and then with fastact's, and reports the share of the time that
is left in the products. The weights (90 MB) are downloaded on the first run.

    pip install transformers
    python examples/minilm.py
"""

import time
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

import fastact as fa
from fastact import baselines

Array = NDArray[Any]
Function = Callable[..., Any]

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
LAYERS = 6
HEADS = 12
TOKENS = 128
BIAS_GELU = fa.define("gelu(x + bias)", bias=0.0, name="bias_gelu")
SENTENCES = (
    "The ferry leaves the harbour at seven, unless the fog is too thick.",
    "If the weather allows, the boat departs early in the morning.",
    "Knead the dough for ten minutes and let it rise somewhere warm.",
    "Good bread needs time, a little yeast and a hot oven.",
    "The compiler warned about a variable that was never used.",
    "Our build fails because one of the tests times out.",
    "She planted tomatoes and basil along the southern wall.",
    "The vegetable garden gets sun for most of the afternoon.",
)


def embed(
    weights: dict[str, Array],
    tokens: Array,
    present: Array,
    get: Function = fa.get,
    matmul: Function = np.matmul,
) -> Array:
    """A unit vector for each row of token ids. `present` is False on padding."""
    batch, length = tokens.shape
    bias_gelu, softmax, layer_norm = get(BIAS_GELU), get("softmax"), get("layer_norm")

    def project(x: Array, name: str) -> Array:
        y: Array = matmul(x, weights[f"{name}.weight"].T)
        return y

    def dense(x: Array, name: str) -> Array:
        y = project(x, name)
        y += weights[f"{name}.bias"]
        return y

    def normalise(x: Array, name: str) -> None:
        weight, bias = (weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        layer_norm(x, weight=weight, bias=bias, eps=1e-12, out=x)

    def heads(x: Array) -> Array:
        return x.reshape(batch, length, HEADS, -1).swapaxes(1, 2)

    def attend(x: Array, name: str) -> Array:
        query, key, value = (dense(x, f"{name}.{part}") for part in ("query", "key", "value"))
        scores = matmul(heads(query), heads(key).swapaxes(2, 3))
        scale = (x.shape[-1] // HEADS) ** -0.5
        softmax(scores, scale=scale, mask=present[:, None, None, :], out=scores)
        context = np.empty_like(x)
        matmul(scores, heads(value), out=heads(context))
        return context

    x = weights["embeddings.word_embeddings.weight"][tokens]
    x += weights["embeddings.position_embeddings.weight"][:length]
    x += weights["embeddings.token_type_embeddings.weight"][0]
    x = x.reshape(batch * length, -1)
    normalise(x, "embeddings")
    for layer in (f"encoder.layer.{index}" for index in range(LAYERS)):
        x += dense(attend(x, f"{layer}.attention.self"), f"{layer}.attention.output.dense")
        normalise(x, f"{layer}.attention.output")

        hidden = project(x, f"{layer}.intermediate.dense")
        bias_gelu(hidden, bias=weights[f"{layer}.intermediate.dense.bias"], out=hidden)
        x += dense(hidden, f"{layer}.output.dense")
        normalise(x, f"{layer}.output")
    return pool(x.reshape(batch, length, -1), present)


def pool(states: Array, present: Array) -> Array:
    """The direction of the mean of each text's tokens."""
    total = states.sum(1, where=present[:, :, None])
    unit: Array = total / np.linalg.norm(total, axis=-1, keepdims=True)
    return unit


def load_weights() -> dict[str, Array]:
    from huggingface_hub import hf_hub_download
    from safetensors.numpy import load_file

    return load_file(hf_hub_download(MODEL, "model.safetensors"))


def tokenize(texts: list[str]) -> tuple[Array, Array]:
    """Token ids, cut or padded to one length, and which of them are not padding."""
    from transformers import AutoTokenizer

    encoded = AutoTokenizer.from_pretrained(MODEL)(
        texts, padding="max_length", truncation=True, max_length=TOKENS, return_tensors="np"
    )
    return encoded["input_ids"], encoded["attention_mask"].astype(bool)


def passages(count: int = 32) -> list[str]:
    """Texts of 2 to 10 sentences, so that the batch has padding as real ones do."""
    rng = np.random.default_rng(0)
    return [" ".join(rng.choice(SENTENCES, rng.integers(2, 11))) for _ in range(count)]


class Run(NamedTuple):
    embeddings: Array
    seconds: float
    product_seconds: float


def timed_run(inputs: tuple[dict[str, Array], Array, Array], get: Function) -> Run:
    """One forward pass with the functions that `get` returns."""
    durations = []

    def timed_matmul(a: Array, b: Array, out: Array | None = None) -> Array:
        start = time.perf_counter()
        product: Array = np.matmul(a, b, out=out)
        durations.append(time.perf_counter() - start)
        return product

    start = time.perf_counter()
    embeddings = embed(*inputs, get, timed_matmul)
    return Run(embeddings, time.perf_counter() - start, sum(durations))


def compare(inputs: tuple[dict[str, Array], Array, Array], rounds: int = 3) -> dict[str, Run]:
    """The fastest of a few alternating passes with each library."""
    libraries = {"NumPy": baselines.get, "fastact": fa.get}
    runs = [
        {name: timed_run(inputs, get) for name, get in libraries.items()} for _ in range(rounds)
    ]
    return {name: min((r[name] for r in runs), key=lambda run: run.seconds) for name in libraries}


def main() -> None:
    weights = load_weights()
    vectors = embed(weights, *tokenize(list(SENTENCES)))
    similarity = vectors[1:] @ vectors[0]
    print(f"Nearest to {SENTENCES[0]!r}:")
    print(f"  {SENTENCES[1 + similarity.argmax()]!r} (cosine {similarity.max():.2f})\n")

    tokens, present = tokenize(passages())
    runs = compare((weights, tokens, present))
    print("{} passages of up to {} tokens:".format(*tokens.shape))
    for name, run in runs.items():
        share = run.product_seconds / run.seconds
        print(f"  {name:8}{run.seconds:5.2f} s, {share:5.1%} of it in matrix products")
    difference = np.abs(runs["fastact"].embeddings - runs["NumPy"].embeddings).max()
    print(f"The embeddings differ by at most {difference:.1e}.")


if __name__ == "__main__":
    main()
