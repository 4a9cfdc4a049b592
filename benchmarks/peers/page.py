"""Writes docs/performance.md from the stored results."""

from pathlib import Path

from benchmarks.peers import charts, results
from benchmarks.peers.libraries import PEERS
from benchmarks.peers.results import Cell, Result
from benchmarks.peers.rows import ROWS
from fastact.speed.inputs import SMOOTH_SET

INTRODUCTION = """\
# Performance

How fast fastact is beside tuned NumPy, SciPy, PyTorch, jitted JAX and ONNX Runtime (ORT), and
whether it meets each of its targets. `make peers` measures everything here and writes this page.
"""

METHOD = f"""\
## Method

- A speed-up is against the **fastest peer in that cell**, unless the section names another rival.
  Means are geometric.
- Every library is called from Python as its users call it: into a new output, on data already in
  its own array type. The NumPy formulas are those of `fastact.baselines`.
- The contenders alternate in one process, after a check that their results agree, and each keeps
  its best of up to 15 rounds. The process is pinned to one CPU unless the section says two.
- Inputs are float32 samples of N(0, 2²) in ordinary NumPy allocations, unless stated.
- The **smooth set** is timed in cache, at two sizes, with softmax on rows of 128. It holds
  {", ".join(SMOOTH_SET)}.
- Ratios move by several percent between runs, and by more between CPUs.
  `benchmarks/peers/results/` holds every contender's time.

| Command | Times |
|---|---|
| `fastact bench` | The whole catalogue against tuned NumPy, on any installation |
| `pytest benchmarks` | Each value, derivative and backward against tuned NumPy, by dtype and size |
| `python -m benchmarks.peers float32 -f gelu mish` | Part of one section below, in the \
environment that `make peers` creates |
"""


def _table(header: list[str], lines: list[list[str]]) -> str:
    rule = ["---", *["---:"] * (len(header) - 1)]
    return "".join(f"| {' | '.join(line)} |\n" for line in (header, rule, *lines))


def _ratio(result: Result, cell: Cell) -> str:
    text = result.ratio_text(cell)
    return f"**{text}**" if result.misses(cell) else text


def _anchor(title: str) -> str:
    return "".join(c for c in title.lower() if c.isalnum() or c in " -").replace(" ", "-")


def _summary(stored: dict[str, Result]) -> str:
    lines = []
    for key, row in ROWS.items():
        line = [f"[{row.title}](#{_anchor(row.title)})", row.target]
        if result := stored.get(key):
            mean = f"{result.mean:.2f}" if len(result.judged) > 1 else ""
            worst = f"{_ratio(result, result.worst)} ({result.worst.label})"
            lines.append([*line, mean, worst, result.verdict])
        else:
            lines.append([*line, "", "", "not measured"])
    return _table(["Work", "Target", "Mean", "Worst cell", "Result"], lines).replace("---:", "---")


def _number(time: float) -> str:
    return f"{time:.0f}" if time >= 100 else f"{time:#.3g}"


def _rival(result: Result) -> str:
    rival = result.cells[0].rival
    return "the fastest peer" if rival in PEERS else rival


def _cells(result: Result) -> tuple[str, str]:
    """A line for each function. With several inputs, a column for each."""
    variants = list(dict.fromkeys(cell.variant for cell in result.cells))
    ratio_name = ROWS[result.key].ratio_name
    if len(variants) == 1:
        names = list(dict.fromkeys(name for cell in result.cells for name in cell.times))
        body = [
            [
                cell.function,
                *(_number(cell.times[name]) if name in cell.times else "" for name in names),
                _ratio(result, cell),
            ]
            for cell in result.cells
        ]
        return "", _table(["", *names, ratio_name], body)

    grid = {}
    for cell in result.cells:
        rival = f" {cell.rival}" if cell.rival in PEERS else ""
        times = f"{_number(cell.own_time)} vs {_number(cell.times[cell.rival])}{rival}"
        grid[cell.function, cell.variant] = f"{_ratio(result, cell)} ({times})"
    columns, lines = variants, list(dict.fromkeys(cell.function for cell in result.cells))
    if len(columns) > len(lines):
        columns, lines, grid = lines, columns, {key[::-1]: text for key, text in grid.items()}
    subject = next(iter(result.cells[0].times))
    legend = f" Each entry is the {ratio_name}, then the times: {subject} vs {_rival(result)}."
    body = [[line, *(grid.get((line, column), "") for column in columns)] for line in lines]
    return legend, _table(["", *columns], body)


def _section(key: str, result: Result | None, docs: Path) -> str:
    row = ROWS[key]
    if result is None:
        return f"## {row.title}\n\nNot measured.\n"
    figure = f"figures/peers-{key}.png"
    relation = "of" if row.ratio_name == "share" else "against"
    label = f"{row.ratio_name} {relation}\n{_rival(result)}"
    charts.draw(result, row.title, label, docs / figure)
    legend, table = _cells(result)
    threads = "one thread" if row.setting.threads == 1 else f"{row.setting.threads} threads"
    paragraphs = [
        f"## {row.title}",
        f"Target: {row.target}. Result: **{result.verdict}**. {row.note}".strip(),
        f"`python -m benchmarks.peers {key}` on {result.machine}; `{result.isa}`, {threads}.",
        f"![{row.title.replace('`', '')}]({figure})",
        f"Times are in {row.unit}.{legend}",
        table + (f"\n{row.bottleneck}\n" if row.bottleneck else ""),
    ]
    return "\n\n".join(paragraphs)


def write_page(docs: Path) -> Path:
    """Write the page and its charts under `docs`, and return the page's path."""
    stored = {key: result for key in ROWS if (result := results.load(key))}
    (docs / "figures").mkdir(parents=True, exist_ok=True)
    versions = dict.fromkeys(
        f"{name} {version}" for r in stored.values() for name, version in r.versions.items()
    )
    remarks = f"Bold ratios miss their limit. Versions: {', '.join(versions)}.\n"
    if not any(result.isa == "neon" for result in stored.values()):
        remarks += (
            "\n**NEON's speed has not been measured**: no Arm machine ran these benchmarks.\n"
        )
    sections = [_section(key, stored.get(key), docs) for key in ROWS]
    path = docs / "performance.md"
    parts = [INTRODUCTION, _summary(stored), remarks, METHOD, *sections]
    path.write_text("\n".join(parts), encoding="utf-8")
    return path
