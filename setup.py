"""Builds the extensions. Everything else about the package is in pyproject.toml."""

import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

# Left alone, gcc fuses products and sums where clang does not, and results would differ.
GNU_FLAGS = ["-O3", "-g0", "-ffp-contract=off", "-fno-math-errno", "-fvisibility=hidden"]
# gcc interleaves the unrolled copies of a formula only if it schedules before it allocates.
GCC_ONLY_FLAGS = ["-fschedule-insns", "-fsched-pressure", "-Wno-psabi"]
# gcc 9 spills to MMX registers and leaves them in use, which makes the next long double NaN.
X86_GCC_FLAGS = ["-mno-mmx"]
# On Win64, gcc spills AVX registers with aligned moves to a stack that it has not aligned.
MINGW_GCC_FLAGS = ["-Wa,-muse-unaligned-vector-move"]
# Thread-local variables need libgcc there, and Python does not look for its DLL on the PATH.
MINGW_LINK_FLAGS = ["-static-libgcc"]
MSVC_FLAGS = ["/O2", "/std:c11", "/fp:precise"]


class BuildKernels(build_ext):
    """Chooses flags for the compiler at hand, and compiles many files side by side."""

    def build_extensions(self) -> None:
        if self.compiler.compiler_type == "msvc":
            flags, link_flags = MSVC_FLAGS, []
        else:
            flags, link_flags = self.gnu_flags()
            self.compile_in_parallel()
        for extension in self.extensions:
            extension.extra_compile_args += flags
            extension.extra_link_args += link_flags
        super().build_extensions()

    def gnu_flags(self) -> tuple[list[str], list[str]]:
        """Goes by the compiler's macros, since `gcc` and `cc` are often names for clang."""
        command = [*self.compiler.compiler_so, "-dM", "-E", "-x", "c", os.devnull]
        macros = subprocess.run(command, capture_output=True, check=False).stdout
        if b"__GNUC__" not in macros or b"__clang__" in macros:
            return GNU_FLAGS, []
        flags = GNU_FLAGS + GCC_ONLY_FLAGS + (X86_GCC_FLAGS if b"__x86_64__" in macros else [])
        if b"__MINGW64__" in macros:
            return flags + MINGW_GCC_FLAGS, MINGW_LINK_FLAGS
        return flags, []

    def compile_in_parallel(self) -> None:
        self.parallel = min(os.cpu_count() or 1, 8)
        compile_serially = self.compiler.compile

        def compile_each(sources: list[str], **options: Any) -> list[str]:
            with ThreadPoolExecutor(self.parallel) as pool:
                return list(pool.map(lambda one: compile_serially([one], **options)[0], sources))

        self.compiler.compile = compile_each


def files(folder: str, pattern: str) -> list[str]:
    return sorted(path.as_posix() for path in Path(folder).rglob(pattern))


def extension(pyx: str, sources: list[str]) -> Extension:
    return Extension(
        pyx.removesuffix(".pyx").replace("/", "."),
        [pyx, *sources],
        include_dirs=["src_c", "fastact/include", np.get_include()],
        define_macros=[
            ("NPY_NO_DEPRECATED_API", "NPY_2_0_API_VERSION"),
            ("NPY_TARGET_VERSION", "NPY_2_0_API_VERSION"),
        ],
        depends=files("src_c", "*.h") + files("fastact/include", "*.h"),
    )


CORE = "fastact/_core.pyx"
DIRECTIVES = {
    "language_level": 3,
    "boundscheck": False,
    "wraparound": False,
    "cdivision": True,
    "auto_pickle": False,
    "freethreading_compatible": True,
}
extensions = [extension(CORE, files("src_c", "*.c"))]
extensions += [extension(pyx, []) for pyx in files("fastact", "*.pyx") if pyx != CORE]

setup(
    ext_modules=cythonize(extensions, build_dir="build/cython", compiler_directives=DIRECTIVES),
    cmdclass={"build_ext": BuildKernels},
)
