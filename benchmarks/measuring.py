"""What the benchmarks share: their arguments, their text and their clock."""

import argparse
import os
import resource
import time
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from pathlib import Path
from random import Random

from nlptools.formats.files import read_lines

TREEBANKS = {"en": "ud/en_ewt", "de": "ud/de_gsd"}


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    return parser


def use_one_core() -> None:
    """Call this before importing a peer. It holds for child processes too."""
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})


def cpu_seconds(work: Callable[[], object], tries: int = 1) -> float:
    """The least processor time of some work, with that of the processes it runs."""

    def clock() -> float:
        return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    times = []
    for _ in range(tries):
        start = clock()
        work()
        times.append(clock() - start)
    return min(times)


def varied_text(folder: Path, n_words: int) -> list[str]:
    """Distinct lines from all files of a folder, shuffled, with `n_words` between spaces."""
    lines = {
        line.strip(): None
        for path in sorted(folder.glob("*.txt.xz"))
        for line in islice(read_lines(path), n_words // 25)
        if line.strip()
    }
    shuffled = list(lines)
    Random(0).shuffle(shuffled)
    return first_words(shuffled, n_words)


def first_words(lines: Iterable[str], n_words: int) -> list[str]:
    taken = []
    for line in lines:
        if n_words <= 0:
            break
        taken.append(line)
        n_words -= len(line.split())
    return taken


def print_row(cells: Sequence[object], header: bool = False) -> None:
    """A row of a Markdown table."""
    texts = [f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in cells]
    print(f"| {' | '.join(texts)} |" + (f"\n|{'---|' * len(cells)}" if header else ""), flush=True)
