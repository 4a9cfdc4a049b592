"""A whole network's forward pass."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from benchmarks.peers.libraries import Array
from benchmarks.peers.results import Cell
from benchmarks.peers.section import section
from benchmarks.peers.session import Session
from examples import minilm
from fastact.speed.timing import Call, check_agreement

ONNX_MODEL = "Xenova/all-MiniLM-L6-v2"


def _onnx_runtime(session: Session, tokens: Array, present: Array) -> dict[str, Call]:
    import onnxruntime
    from huggingface_hub import hf_hub_download

    session.versions["ORT"] = onnxruntime.__version__
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    model = onnxruntime.InferenceSession(hf_hub_download(ONNX_MODEL, "onnx/model.onnx"), options)
    feed = {
        "input_ids": tokens,
        "attention_mask": present.astype(np.int64),
        "token_type_ids": np.zeros_like(tokens),
    }

    def embed(group: int) -> Array:
        parts = (
            {name: array[start : start + group] for name, array in feed.items()}
            for start in range(0, len(tokens), group)
        )
        return minilm.pool(np.concatenate([model.run(None, part)[0] for part in parts]), present)

    return {"ORT": partial(embed, len(tokens)), "ORT in groups": partial(embed, minilm.GROUP)}


@section(
    "minilm",
    "MiniLM",
    "the same embeddings, and at most 0.08 of the time outside matrix products",
    rival="the whole pass",
    is_cost=True,
    note=f"ONNX Runtime runs the float32 export {ONNX_MODEL} with every graph optimisation, on the "
    "whole batch or in the example's groups, whichever is faster. It and NumPy's BLAS each choose "
    "their kernels for the CPU.",
    unit="ms",
    topic="model",
)
def whole_model(session: Session) -> Iterator[Cell]:
    if not session.chosen(("gelu", "softmax", "layer_norm")):
        return
    inputs = (minilm.load_weights(), *minilm.tokenize(minilm.passages()))
    runs = minilm.compare(inputs)
    check_agreement("MiniLM on NumPy", runs["NumPy"].embeddings, runs["fastact"].embeddings)
    for name, run in runs.items():
        milliseconds = {
            "outside matrix products": round((run.seconds - run.product_seconds) * 1e3, 1),
            "the whole pass": round(run.seconds * 1e3, 1),
        }
        yield Cell(f"with {name}", "", milliseconds, 0.08 if name == "fastact" else None)
    if "ORT" in session.peers:
        calls = {
            "fastact": partial(minilm.embed, *inputs),
            **_onnx_runtime(session, *inputs[1:]),
        }
        yield session.duel("the whole pass", "", calls, 10**6, None)
