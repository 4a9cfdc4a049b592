"""Estimate the cycles per element of the smooth activations' loops on processors not at hand.

Each loop is compiled as the package compiles it, and given to llvm-mca's model of the processor.
The models know nothing of caches, so the figures are estimates, and best for comparing two versions
of a kernel. Needs gcc for x86-64 and for AArch64, and llvm-mca 18 or later (conda-forge's
llvm-tools).
"""

import argparse
import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean

from fastact.speed.inputs import SMOOTH_SET

SOURCES = Path(__file__).parents[1] / "src_c"
FUNCTIONS = [name for name in SMOOTH_SET if name != "softmax"]
# Each back end's architecture, and the processors to model it on.
BACK_ENDS = {
    "avx512": ("x86_64", ["icelake-server", "znver4"]),
    "avx2": ("x86_64", ["icelake-client", "znver3"]),
    "neon": ("aarch64", ["neoverse-n1", "neoverse-v2"]),
}
TARGETS = {"float32": "float32", "float64": "float64", "float16": "half", "bfloat16": "half"}
FLAGS = "-O3 -fwrapv -ffp-contract=off -fno-math-errno -fschedule-insns -fsched-pressure -Wno-psabi"
ITERATIONS = 100
JUMP = re.compile(r"[a-z.]+\s.*\.L\d+$")

# With the dtype and the kind of parameter known, a kernel is left with one main loop, or with
# one more for inputs near zero. That one has a test inside, and counts.
PROBES = """
#define PROBE(name, activation, method, data, params, outputs, traits, ...) \\
    INLINE void name##_probe(fa_span span) { \\
        param_kind kind = (traits) & HAS_UNIT_LOOP ? UNIT_PARAMS : UNIFORM_PARAMS; \\
        __asm__ volatile(".set elements, %c0" :: "i"((traits) & NEAR_TRAITS ? BLOCK \\
                         : loop_width(traits, kind, LENGTH_OF(params)) * LANES)); \\
        span.streaming = false; \\
        name##_loop(&span, kind, DTYPE); \\
    }
ALL_KERNELS(PROBE)
#define KEEP(name) __attribute__((used)) void probe_##name(fa_span *span) { name##_probe(*span); }
"""


def run(command: list[str], text: str) -> str:
    if not shutil.which(command[0]):
        raise SystemExit(f"{command[0]} is not installed")
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    if done.returncode or "not a recognized processor" in done.stderr:
        raise SystemExit(f"{command[0]} failed:\n{done.stderr[:2000]}")
    return done.stdout


def assembly(isa: str, dtype: str, kernels: list[str]) -> str:
    source = f'#include "targets/{isa}_{TARGETS[dtype]}.c"\n#define DTYPE FA_{dtype.upper()}'
    source += PROBES + "".join(f"KEEP({kernel})\n" for kernel in kernels)
    compiler = f"{BACK_ENDS[isa][0]}-linux-gnu-gcc"
    # As a whole program, the target loses the kernels that no probe uses.
    options = [*FLAGS.split(), "-fwhole-program", f"-I{SOURCES}", "-S", "-xc", "-", "-o", "-"]
    return run([compiler, *options], source)


def loops(function: str) -> Iterator[list[str]]:
    """The instructions of each innermost loop, without its jumps."""
    lines = [line.strip() for line in function.splitlines()]
    labels = {line[:-1]: index for index, line in enumerate(lines) if line.endswith(":")}
    jumps = {index: line.split()[-1] for index, line in enumerate(lines) if JUMP.match(line)}
    spans = [(labels[to], end) for end, to in jumps.items() if labels.get(to, end) < end]
    for start, end in spans:
        if not any(start <= first and last < end for first, last in spans):
            body = (line for line in lines[start:end] if not line.startswith((".", "#")))
            yield [line for line in body if not JUMP.match(line)]


def main_loop(function: str) -> list[str]:
    def rank(loop: list[str]) -> tuple[bool, int]:
        return any(line.startswith(("kortest", "vmovmsk")) for line in loop), len(loop)

    return max(loops(function), key=rank)


def cycles_per_element(
    mca: str, architecture: str, processor: str, code: str, kernel: str
) -> float:
    function = code.partition(f"\nprobe_{kernel}:")[2].partition(".cfi_endproc")[0]
    elements = int(function.partition(".set elements,")[2].split()[0])
    options = [f"-mtriple={architecture}", f"-mcpu={processor}", f"-iterations={ITERATIONS}"]
    report = run([mca, *options], "\n".join(main_loop(function)))
    return int(report.partition("Total Cycles:")[2].split()[0]) / ITERATIONS / elements


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.cycles", description=__doc__)
    add = parser.add_argument
    add("kernels", nargs="*", default=FUNCTIONS, help="such as gelu or gelu_backward")
    add("--dtype", choices=TARGETS, default="float32")
    add("--isa", choices=BACK_ENDS, nargs="+", default=list(BACK_ENDS))
    add("--mca", default="llvm-mca", help="the path of llvm-mca")
    arguments = parser.parse_args()

    columns = {}
    for isa in arguments.isa:
        architecture, processors = BACK_ENDS[isa]
        code = assembly(isa, arguments.dtype, arguments.kernels)
        for processor in processors:
            columns[f"{processor} {isa}"] = [
                cycles_per_element(arguments.mca, architecture, processor, code, kernel)
                for kernel in arguments.kernels
            ]
    print(f"Estimated cycles per {arguments.dtype} element")
    print(" " * 20, *columns, sep="  ")
    figures = {title: [*column, geometric_mean(column)] for title, column in columns.items()}
    for row, name in enumerate([*arguments.kernels, "geometric mean"]):
        cells = (f"{column[row]:{len(title)}.2f}" for title, column in figures.items())
        print(f"{name:20}", *cells, sep="  ")


if __name__ == "__main__":
    main()
