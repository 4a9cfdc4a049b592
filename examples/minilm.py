"""Sentence embeddings from sentence-transformers/all-MiniLM-L6-v2 in plain NumPy.

Between its matrix products a transformer needs GELU, softmax and the layer norm. The forward pass
runs with NumPy's formulas for those and then with fastact's, and reports the share of the time that
is left in the products. The weights (90 MB) are downloaded on the first run.

    pip install transformers
    python examples/minilm.py
"""

import time
from collections.abc import Callable
from functools import cache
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
# A few texts at a time stay in the cache from one step to the next.
GROUP = 16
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
    bias_gelu, softmax, layer_norm = get(BIAS_GELU), get("softmax"), get("layer_norm")
    length = tokens.shape[1]

    @cache
    def buffer(use: str, *shape: int) -> Array:
        """All layers share these, since the system takes time to hand out fresh memory."""
        return np.empty(shape, np.float32)

    def project(x: Array, layer: str, part: str) -> Array:
        weight = weights[f"{layer}.{part}.weight"]
        y: Array = matmul(x, weight.T, out=buffer(part, len(x), len(weight)))
        return y

    def dense(x: Array, layer: str, part: str) -> Array:
        y = project(x, layer, part)
        y += weights[f"{layer}.{part}.bias"]
        return y

    def normalise(x: Array, name: str) -> None:
        weight, bias = (weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        layer_norm(x, weight=weight, bias=bias, eps=1e-12, out=x)

    def heads(x: Array) -> Array:
        return x.reshape(len(x) // length, length, HEADS, -1).swapaxes(1, 2)

    def attend(x: Array, layer: str, mask: Array) -> Array:
        query = heads(dense(x, layer, "self.query"))
        # The key's bias would add one number to a whole row of scores, which softmax ignores.
        key, value = (heads(project(x, layer, f"self.{part}")) for part in ("key", "value"))
        scores = buffer("scores", *query.shape[:-1], length)
        matmul(query, key.swapaxes(2, 3), out=scores)
        softmax(scores, scale=query.shape[-1] ** -0.5, mask=mask, out=scores)
        context = buffer("context", *x.shape)
        matmul(scores, value, out=heads(context))
        # Each row of scores sums to 1, so the value's bias can join that of the output.
        moved = weights[f"{layer}.output.dense.weight"] @ weights[f"{layer}.self.value.bias"]
        y = project(context, layer, "output.dense")
        y += weights[f"{layer}.output.dense.bias"] + moved
        return y

    def encode(x: Array, mask: Array) -> None:
        normalise(x, "embeddings")
        for layer in (f"encoder.layer.{index}" for index in range(LAYERS)):
            x += attend(x, f"{layer}.attention", mask)
            normalise(x, f"{layer}.attention.output")

            hidden = project(x, layer, "intermediate.dense")
            bias_gelu(hidden, bias=weights[f"{layer}.intermediate.dense.bias"], out=hidden)
            x += dense(hidden, layer, "output.dense")
            normalise(x, f"{layer}.output")

    states = weights["embeddings.word_embeddings.weight"][tokens]
    states += weights["embeddings.position_embeddings.weight"][:length]
    states += weights["embeddings.token_type_embeddings.weight"][0]
    for start in range(0, len(tokens), GROUP):
        group = slice(start, start + GROUP)
        encode(states[group].reshape(-1, states.shape[-1]), present[group, None, None, :])
    return pool(states, present)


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

    def timed_matmul(a: Array, b: Array, out: Array) -> Array:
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
