"""Sentence embeddings from sentence-transformers/all-MiniLM-L6-v2 in plain NumPy.

The forward pass runs twice, with NumPy's GELU and softmax and then with fastact's, and reports the
share of the time that they take. The weights (90 MB) are downloaded on the first run.

    pip install huggingface_hub safetensors "tokenizers>=1"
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
    weights: dict[str, Array], tokens: Array, present: Array, gelu: Function, softmax: Function
) -> Array:
    """A unit vector for each row of token ids. `present` is False on padding."""
    batch, length = tokens.shape

    def dense(x: Array, name: str) -> Array:
        y: Array = x @ weights[f"{name}.weight"].T
        y += weights[f"{name}.bias"]
        return y

    def normalise(x: Array, name: str) -> Array:
        x -= x.mean(-1, keepdims=True)
        x /= np.sqrt(np.vecdot(x, x)[:, None] / x.shape[-1] + 1e-12)
        x *= weights[f"{name}.LayerNorm.weight"]
        x += weights[f"{name}.LayerNorm.bias"]
        return x

    def heads(x: Array, name: str) -> Array:
        return dense(x, name).reshape(batch, length, HEADS, -1).swapaxes(1, 2)

    x = weights["embeddings.word_embeddings.weight"][tokens]
    x += weights["embeddings.position_embeddings.weight"][:length]
    x += weights["embeddings.token_type_embeddings.weight"][0]
    x = normalise(x.reshape(batch * length, -1), "embeddings")
    mask = present[:, None, None, :]
    for layer in (f"encoder.layer.{index}" for index in range(LAYERS)):
        query, key, value = (
            heads(x, f"{layer}.attention.self.{part}") for part in ("query", "key", "value")
        )
        scores = query @ key.swapaxes(2, 3)
        softmax(scores, scale=query.shape[-1] ** -0.5, mask=mask, out=scores)
        context = (scores @ value).swapaxes(1, 2).reshape(x.shape)
        x += dense(context, f"{layer}.attention.output.dense")
        x = normalise(x, f"{layer}.attention.output")

        hidden = dense(x, f"{layer}.intermediate.dense")
        gelu(hidden, out=hidden)
        x += dense(hidden, f"{layer}.output.dense")
        x = normalise(x, f"{layer}.output")

    pooled = x.reshape(batch, length, -1).sum(1, where=present[:, :, None])
    unit: Array = pooled / np.linalg.norm(pooled, axis=-1, keepdims=True)
    return unit


def load_weights() -> dict[str, Array]:
    from huggingface_hub import hf_hub_download
    from safetensors.numpy import load_file

    return load_file(hf_hub_download(MODEL, "model.safetensors"))


def tokenize(texts: list[str]) -> tuple[Array, Array]:
    """Token ids, cut or padded to the tokenizer's 128, and which of them are not padding."""
    from tokenizers import Tokenizer

    encodings = Tokenizer.from_pretrained(MODEL).compile().encode_batch(texts)
    present = np.array([encoding.attention_mask for encoding in encodings], bool)
    return np.array([encoding.ids for encoding in encodings]), present


def passages(count: int = 32) -> list[str]:
    """Texts of 2 to 10 sentences, so that the batch has padding as real ones do."""
    rng = np.random.default_rng(0)
    return [" ".join(rng.choice(SENTENCES, rng.integers(2, 11))) for _ in range(count)]


class Run(NamedTuple):
    embeddings: Array
    seconds: float
    activation_seconds: float


def timed_run(inputs: tuple[dict[str, Array], Array, Array], get: Function) -> Run:
    """One forward pass with the activations that `get` returns by name."""
    durations = []

    def timed(function: Function) -> Function:
        def call(x: Array, **keywords: Any) -> None:
            start = time.perf_counter()
            function(x, **keywords)
            durations.append(time.perf_counter() - start)

        return call

    gelu, softmax = timed(get("gelu")), timed(get("softmax"))
    start = time.perf_counter()
    embeddings = embed(*inputs, gelu, softmax)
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
    vectors = embed(weights, *tokenize(list(SENTENCES)), fa.gelu, fa.softmax)
    similarity = vectors[1:] @ vectors[0]
    print(f"Nearest to {SENTENCES[0]!r}:")
    print(f"  {SENTENCES[1 + similarity.argmax()]!r} (cosine {similarity.max():.2f})\n")

    tokens, present = tokenize(passages())
    runs = compare((weights, tokens, present))
    print("{} passages of up to {} tokens:".format(*tokens.shape))
    for name, run in runs.items():
        share = run.activation_seconds / run.seconds
        print(f"  {name:8}{run.seconds:5.2f} s, {share:5.1%} of it in GELU and softmax")
    difference = np.abs(runs["fastact"].embeddings - runs["NumPy"].embeddings).max()
    print(f"The embeddings differ by at most {difference:.1e}.")


if __name__ == "__main__":
    main()
