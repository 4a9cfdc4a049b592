"""The rows of the report: what each one times, under which setting, against which target."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from benchmarks.peers import cases
from benchmarks.peers.results import Cell
from benchmarks.peers.settings import Setting

DEFAULT_SETTING = Setting()


@dataclass(frozen=True)
class Row:
    title: str
    target: str
    cells: Callable[[cases.Session], Iterator[Cell]]
    mean_target: float | None = None
    is_cost: bool = False
    setting: Setting = DEFAULT_SETTING
    note: str = ""
    # What holds the weakest cells back, from a profile.
    bottleneck: str = ""
    unit: str = "ns per element"
    cost_name: str = "cost"

    @property
    def ratio_name(self) -> str:
        return self.cost_name if self.is_cost else "speed-up"


def _smooth(
    title: str,
    mean: float,
    limit: float,
    setting: Setting = DEFAULT_SETTING,
    note: str = "",
    bottleneck: str = "",
    **options: Any,
) -> Row:
    cells = partial(cases.smooth, limit=limit, **options)
    target = f"mean ≥ {mean}, none below {limit}"
    return Row(title, target, cells, mean, setting=setting, note=note, bottleneck=bottleneck)


_HALF_NOTE = "NumPy converts to float32 and back, which is faster than its own half arithmetic."

ROWS = {
    "float32": _smooth("Smooth set, float32", 2.5, 1.2),
    "float64": _smooth("Smooth set, float64", 2.5, 1.0, dtype="float64"),
    "float16": _smooth("Smooth set, float16", 2.5, 1.0, dtype="float16", note=_HALF_NOTE),
    "bfloat16": _smooth("Smooth set, bfloat16", 2.5, 1.0, dtype="bfloat16", note=_HALF_NOTE),
    "backward": _smooth(
        "Smooth set, backward",
        2.0,
        0.95,
        backward=True,
        note="exponential, sigmoid, tanh and softmax start from the output, as the peers do. "
        "PyTorch's backward operators are called directly, without autograd's overhead.",
        bottleneck="From the output, exponential's backward is one product. Every library then "
        "runs at the speed of the cache, and the ratio moves around 0.95 to 1 from run to run.",
    ),
    "avx2": _smooth(
        "Smooth set, AVX2",
        2.0,
        0.9,
        Setting(isa="avx2"),
        note="The peers are held to AVX2 by `NPY_DISABLE_CPU_FEATURES`, `ATEN_CPU_CAPABILITY`, "
        "`ONEDNN_MAX_CPU_ISA`, `MKL_ENABLE_INSTRUCTIONS` and `--xla_cpu_max_isa`. JAX's "
        "YNNPACK softmax ignores that flag and is switched off. ONNX Runtime has no such switch "
        "and is left out.",
    ),
    "piecewise": Row(
        "Piecewise-linear, 1M elements", "at most 5% slower (≥ 0.952)", cases.piecewise_linear
    ),
    "memory": Row(
        "32M elements with `out=`", "≤ 1.3 × `np.copyto`", cases.out_of_cache, is_cost=True
    ),
    "short_rows": Row(
        "Rows of 2 to 16",
        "mean ≥ 3, none below 2.4",
        cases.short_rows,
        3,
        note="Each array has about 90,000 elements.",
    ),
    "long_rows": Row(
        "Long, masked and leading-axis rows",
        "mean ≥ 1.5, none below 1.2",
        cases.long_rows,
        1.5,
        note="The arrays are (900, 100), (90, 1000) and (30, 50257). Masked attention is "
        "(32, 12, 128, 128), scaled by 0.125, with an additive (32, 1, 1, 128) mask.",
        bottleneck="On rows of 50,257, softmax spends 63% of its time on exponentials, 16% on "
        "writing and 13% on the maxima. Such rows need an exponential that is three instructions "
        "longer, or the rounding of z − max would reach the sum and break the error bound.",
    ),
    "fused": Row(
        "Gates, and prelu with its gradients",
        "each ≥ 1.5",
        cases.fused,
        note="Gate and value are the halves of a (60, 1536) or a (500, 6144) array. prelu has 64 "
        "slopes, on (6, 64, 225) or (1350, 64), and its time covers the value and both gradients.",
    ),
    "small": Row(
        "A call on 16 elements",
        "≤ 1.25 × `np.exp`; softmax ≤ 3 ×",
        cases.small_calls,
        is_cost=True,
        unit="ns per call",
    ),
    "hard": Row(
        "Hard inputs",
        "≤ 1.3 × usual inputs",
        cases.hard_inputs,
        is_cost=True,
        note="Each array has 60,416 elements. The underflow input mixes −105 to −85, −15 to −9 "
        "and subnormals. Half of the NaN input is NaN.",
    ),
    "threads": Row(
        "Two threads against one",
        "gelu and softmax ≥ 1.7 from 1M; never slower",
        cases.two_threads,
        setting=Setting(threads=2),
        note='"Never slower" is judged at 0.95, since two timings of the same code differ by a few '
        'percent. "With BLAS" times a two-thread matrix product and the activation together.',
        bottleneck="At 16M elements the output is newly mapped, and about 30% of the time goes "
        "to the operating system's zeroing of its pages. On this virtual machine those cells swing "
        "between about 0.6 and 1.8, with or without streaming stores. `out=` avoids the zeroing.",
    ),
    "portable": Row(
        "The portable back end",
        "no slower than a libm loop",
        cases.portable,
        setting=Setting(isa="portable"),
        note="The loops are `benchmarks/peers/libm_loops.c`, compiled with `-O3`, on 59,904 "
        "elements. They are the textbook formulas, which overflow and lose the tails.",
    ),
    "minilm": Row(
        "A real model: MiniLM",
        "the same embeddings, and under 0.05 of the time in GELU and softmax",
        cases.whole_model,
        is_cost=True,
        note="`examples/minilm.py` runs sentence-transformers/all-MiniLM-L6-v2 in NumPy on 32 "
        "passages of up to 128 tokens. The row fails unless the two sets of embeddings agree.",
        unit="ms",
        cost_name="share",
    ),
}
