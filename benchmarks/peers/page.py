"""Writes docs/performance.md, its chart and the other pages' timings from the stored results."""

import re
import statistics
import textwrap
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from benchmarks.peers import charts, results
from benchmarks.peers.results import Cell, Result
from benchmarks.peers.section import all_sections
from fastact.speed.inputs import SMOOTH_SET

CHART = "figures/speed.png"
# Two timings of the same code differ by a few percent.
LOSS_FROM = 1.05
MOST_LOSSES = 3
# Contenders that compute the same thing without fastact. A name that begins so counts too.
LIBRARIES = (*charts.STYLES, "SciPy", "libm", "torch", "numexpr", "Numba", "scikit-learn")
# Markdown takes a line that begins with a comment for HTML, so each marker has a line to itself.
_MARKED = re.compile(r"^( *)<!-- ([\w-]+) -->.*?<!-- /\2 -->", re.DOTALL | re.MULTILINE)

Stored = dict[str, Result]

SLOW_INPUTS = """\
Two kinds of input are slow. Inputs or results among the subnormal numbers (below 1e-38 in float32)
take several times as long, since CPUs are slow with them. `sin` of numbers beyond a million goes
through the C library, which accounts for the top of the first range.

float32 `gelu` is quickest on inputs within ±13, and `gelu_tanh` within ±10, as nearly all those
timed here are. Around an input beyond that, they take up to a quarter longer.
"""
ADVICE = """\
## Getting the most from it

- **Call it once on a whole array.** A call on a few elements costs about as much as `np.exp` does,
  and nearly all of that is overhead. In [Numba or Cython](compiled.md) too, pass whole rows.
- **Use float32** unless you need float64, which moves twice the bytes and needs longer formulas.
- **Reuse the output** with `out=`, or work in place with `out=x`. The data then stay in cache.
- **Use the forms that do several steps in one pass:** `backward(x, dy)` for `dy * derivative(x)`,
  `softmax(x, scale=s, mask=m)`, `swiglu(gate, value)` and `softmax_cross_entropy.with_grad`.
  If you kept the output of sigmoid, tanh or softmax, `backward_from_output` computes less.
- **Join steps with [`define`](defining.md).** `fa.define("gelu(x + bias)", bias=b)` is one pass.
- **Keep arrays contiguous,** with the rows of softmax along the last axis.
- **Threads start by themselves** on large arrays. If your own processes already fill the CPUs, call
  `fa.set_num_threads(1)`.
- **Check `fa.info().isa`.** `portable` means that the CPU has none of AVX-512, AVX2 and NEON, or
  that `FASTACT_ISA` chose so.
"""

METHOD = f"""\
## How it was measured

- The *peers* are tuned NumPy, SciPy, PyTorch, jitted JAX and ONNX Runtime. *Tuned NumPy* is the
  fastest ordinary formula that is right to its dtype's absolute precision: see `fastact.baselines`.
  For the half types it converts to float32 and back, which beats NumPy's own half arithmetic.
- Each library is called from Python as its users call it: into a new output, on data already in its
  own array type. Inputs are float32 samples of N(0, 2²), unless stated.
- The libraries take turns in one process, after a check that their results agree, and each keeps
  its best of up to 15 rounds. The process has one CPU, except where two threads are timed.
- Means are geometric. Ratios move by several percent between runs, and by more between CPUs.
- The *smooth set* is timed on about 25,000 and 100,000 elements, which fit in cache, with softmax
  on rows of 128. It holds
  {", ".join(SMOOTH_SET)}.
"""

COMMANDS = """\
## Measuring on your machine

| Command | Times |
|---|---|
| `fastact bench` | Every activation against tuned NumPy, on any installation. It saves `bench.csv` and a chart. `--dtype` takes any of the four dtypes, `--sizes` draws time against size, and `--format` gives PDF or SVG |
| `pytest benchmarks` | The same at three sizes, and the estimators against scikit-learn's. It ends with one table. `-k gelu` picks some, `--dtype` changes the dtype, `--benchmark-tables` adds pytest-benchmark's own, and `--benchmark-json` and `--benchmark-compare` work as usual |
| `make peers` | Everything on this page, which it then writes. `ROWS="float32 litert"` picks sections by the names of their result files |
"""  # noqa: E501


def _table(header: list[str], lines: Iterable[list[str]], numbers: Iterable[int]) -> str:
    rule = ["---:" if index in numbers else "---" for index in range(len(header))]
    return "".join(f"| {' | '.join(line)} |\n" for line in (header, rule, *lines))


def _wrapped(text: str, indent: str = "") -> str:
    lines = textwrap.wrap(
        text, 100, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )
    return "\n".join(lines) + "\n"


def _times(ratio: float) -> str:
    return f"{ratio:.{2 if round(ratio, 2) < 2 else 1 if ratio < 20 else 0}f}×"


def _link(key: str) -> str:
    return f"[{all_sections()[key].title}](../benchmarks/peers/results/{key}.json)"


def _topic(key: str) -> str:
    section = all_sections()[key]
    return section.topic or ("costs" if section.is_cost else "kernels")


def _overview(stored: Stored, topic: str) -> str:
    """A line for each section of a topic. The costs are times taken, and the rest speed-ups."""
    lines = []
    for key, result in stored.items():
        if _topic(key) == topic:
            ratios = [_cost(cell) ** (1 if topic == "costs" else -1) for cell in result.judged]
            spread = f"{_times(min(ratios))} to {_times(max(ratios))}" if len(ratios) > 1 else ""
            mean = _times(statistics.geometric_mean(ratios))
            lines.append([_link(key), all_sections()[key].rival, mean, spread])
    heading = "Time taken" if topic == "costs" else "Times as fast"
    return _table(["Work", "Compared with", heading, "Range"], lines, (2, 3))


def _own_times(stored: Stored) -> str:
    columns = {
        key: stored[key]
        for key in ("float32", "float64", "float16", "bfloat16", "backward", "second_derivative")
        if key in stored
    }

    def time(result: Result, name: str) -> str:
        times = [cell.own_time for cell in result.cells if cell.function == name]
        return f"{statistics.geometric_mean(times):.2f}" if times else ""

    lines = ([name, *(time(result, name) for result in columns.values())] for name in SMOOTH_SET)
    return _table(["", *columns], lines, range(1, len(columns) + 1))


def _cost(cell: Cell) -> float:
    return cell.own_time / cell.times[cell.rival]


def _losses(stored: Stored) -> str:
    lines = []
    for key, result in stored.items():
        lost = [c for c in result.cells if c.rival.startswith(LIBRARIES) and _cost(c) > LOSS_FROM]
        lost.sort(key=_cost, reverse=True)
        worst = "; ".join(
            f"{cell.label}: {_times(_cost(cell))} {charts.FULL_NAMES.get(cell.rival, cell.rival)}"
            for cell in lost[:MOST_LOSSES]
        )
        if lost:
            lines.append([all_sections()[key].title, f"{len(lost)} of {len(result.cells)}", worst])
    margin = f"more than {LOSS_FROM - 1:.0%}"
    if not lines:
        return f"In no timing was another library faster by {margin}.\n"
    header = ["Work", "Timings lost", "The worst, as multiples of the winner's time"]
    return f"In these timings another library was faster by {margin}.\n\n" + _table(
        header, lines, (1,)
    )


def _model(result: Result) -> str:
    before, after, *peers = result.cells
    return _wrapped(
        "`examples/minilm.py` runs the sentence encoder all-MiniLM-L6-v2 in NumPy on 32 passages "
        f"of up to 128 tokens. With tuned NumPy a pass takes {before.times[before.rival]:.0f} ms, "
        f"{1 - _cost(before):.0%} of it in matrix products. With fastact's GELU, softmax and layer "
        f"norm it takes {after.times[after.rival]:.0f} ms, {1 - _cost(after):.0%} of it in the "
        "products, and the embeddings agree."
        + "".join(f" ONNX Runtime takes {cell.times[cell.rival]:.0f} ms." for cell in peers)
    )


def _defining(result: Result) -> str:
    defining, call = (
        max(cell.own_time for cell in result.cells if cell.variant == variant)
        for variant in ("defining", "16 elements")
    )
    return _wrapped(
        f"Of twelve published activations, the slowest takes {defining / 1e6:.1f} ms to "
        f"[define](defining.md), and the slowest call on 16 elements takes {call:.0f} ns."
    )


def _paragraphs(stored: Stored) -> Iterator[str]:
    machines = " and ".join(dict.fromkeys(result.machine for result in stored.values()))
    yield "# Performance\n"
    yield _wrapped(
        "How fast fastact is, where it loses, and how to get the most from it. `make peers` "
        f"measured everything here on {machines}, and wrote this page. The links in the tables "
        "lead to every timing."
    )
    yield "## How fast it is\n"
    if "float32" in stored:
        yield f"![Each library's time as a multiple of fastact's]({CHART})\n"
    yield _wrapped(
        "The *smooth set* is the chart's twelve activations, which all need an exponential or the "
        "like. *The fastest peer* is whichever of tuned NumPy, SciPy, PyTorch, JAX and ONNX "
        "Runtime won that timing. Each line gives the mean of its timings, and their range. "
        "Below 1×, fastact is the slower."
    )
    yield _overview(stored, "kernels")
    yield "fastact's own times, in nanoseconds per element. The derivatives are in float32.\n"
    yield _own_times(stored)
    yield "### Small calls\n"
    yield _overview(stored, "calls")
    if "defining" in stored:
        yield _defining(stored["defining"])
    yield "### Training\n"
    yield _overview(stored, "training")
    if "minilm" in stored:
        yield "### A whole model\n"
        yield _model(stored["minilm"])
    yield "## What size, layout and odd inputs cost\n"
    yield "Here less is better: 1× is the time of what it is compared with.\n"
    yield _overview(stored, "costs")
    yield SLOW_INPUTS
    yield "## Where it loses\n"
    yield _losses(stored)
    if not any(result.isa == "neon" for result in stored.values()):
        yield "NEON's speed has not been measured: no Arm machine ran these benchmarks.\n"
    yield ADVICE
    yield COMMANDS
    versions = dict.fromkeys(
        f"{charts.FULL_NAMES['ORT'] if name == 'ORT' else name} {version}"
        for result in stored.values()
        for name, version in result.versions.items()
    )
    yield METHOD + _wrapped(f"- Versions: {', '.join(versions)}.", "  ")
    notes = ([s.title, s.note] for key, s in all_sections().items() if s.note and key in stored)
    yield "<details><summary>The inputs of each timing</summary>\n"
    yield _table(["Work", "Details"], notes, ())
    yield "</details>\n"


def headline(stored: Stored) -> str:
    """The README's sentences, from whichever of their sections were measured."""
    phrases = {
        "float32": "in float32",
        "float64": "in float64",
        "float16": "in float16",
        "backward": "for `backward`",
        "avx2": "on AVX2",
    }
    means = [f"{stored[key].mean:.1f}× {text}" for key, text in phrases.items() if key in stored]
    sentences = []
    if means:
        sentences.append(
            "On smooth activations such as gelu, in cache and on one thread, the mean speed-up "
            f"over the fastest of PyTorch, JAX, ONNX Runtime and NumPy is {', '.join(means)}."
        )
    if "litert" in stored:
        sentences.append(f"Over XNNPACK, run through LiteRT, it is {stored['litert'].mean:.2f}×.")
    if "minilm" in stored:
        before, after, *_ = stored["minilm"].cells
        sentences.append(
            "In a NumPy MiniLM, the work between the matrix products falls from "
            f"{_cost(before):.0%} of the time to {_cost(after):.0%}."
        )
    return " ".join(sentences)


def _fill_in(path: Path, passages: Mapping[str, str]) -> bool:
    """Put each passage between its markers, and say whether the file has any."""

    def filled(match: re.Match[str]) -> str:
        indent, name = match.groups()
        if name not in passages:
            return match[0]
        lines = (
            line + "\n" if line.startswith("|") else _wrapped(line, "  " * line.startswith("- "))
            for line in passages[name].splitlines()
        )
        body = textwrap.indent("".join(lines), indent)
        return f"{indent}<!-- {name} -->\n{body}{indent}<!-- /{name} -->"

    before = path.read_text(encoding="utf-8")
    after = _MARKED.sub(filled, before)
    path.write_text(after, encoding="utf-8")
    return any(name in passages for _, name in _MARKED.findall(after))


def write_pages(root: Path) -> list[Path]:
    """Write the page, the chart and the marked passages of other pages. Return their paths."""
    stored = {key: result for key in all_sections() if (result := results.load(key))}
    page, chart = root / "docs/performance.md", root / "docs" / CHART
    chart.parent.mkdir(parents=True, exist_ok=True)
    page.write_text("\n".join(_paragraphs(stored)), encoding="utf-8")
    passages = {name: text for result in stored.values() for name, text in result.passages.items()}
    passages["speed"] = headline(stored)
    others = [root / "README.md", *sorted(root.glob("docs/*.md"))]
    written = [page, *(path for path in others if _fill_in(path, passages))]
    if "float32" not in stored:
        return written
    charted = [stored[key] for key in ("float32", "litert") if key in stored]
    charts.draw(charted).savefig(chart, dpi=120)
    return [*written, chart]
