"""Compiles the Cython kernels. NLPTOOLS_CHECKED=1 turns bounds checks on."""

import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup

CHECKED = os.environ.get("NLPTOOLS_CHECKED") == "1"
BUILD = "build/with-checks" if CHECKED else "build"
# One copy of Cython's memoryview code for all kernels, which halves their size.
SHARED = "nlptools._cython"

DIRECTIVES = {
    "language_level": 3,
    "boundscheck": CHECKED,
    "initializedcheck": CHECKED,
    "wraparound": False,
    "cdivision": True,
    "auto_pickle": False,
    "show_performance_hints": False,
}
# No fused multiply-add, so that every processor rounds alike.
FLAGS = [] if os.name == "nt" else ["-O0" if CHECKED else "-O3", "-g0", "-ffp-contract=off"]


def extension(name: str, source: str) -> Extension:
    return Extension(name, [source], include_dirs=["nlptools/learning"], extra_compile_args=FLAGS)


kernels = [
    extension(".".join(path.with_suffix("").parts), str(path))
    for path in sorted(Path("nlptools").rglob("*.pyx"))
]
Path(BUILD).mkdir(parents=True, exist_ok=True)
setup(
    packages=[*find_packages(include=["nlptools", "nlptools.*"]), "nlptools.preloaded"],
    package_dir={"nlptools.preloaded": "preloaded"},
    ext_modules=cythonize(
        [*kernels, extension(SHARED, f"{BUILD}/_cython.c")],
        build_dir=BUILD,
        quiet=True,
        nthreads=os.cpu_count() if sys.platform == "linux" else 0,
        compiler_directives=DIRECTIVES,
        shared_utility_qualified_name=SHARED,
    ),
    options={"build": {"build_base": BUILD}, "build_ext": {"parallel": os.cpu_count()}},
)
