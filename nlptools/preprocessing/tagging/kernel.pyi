from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from nlptools.engine.batch import Batch
from nlptools.engine.kernel import Kernel
from nlptools.learning.features import Table
from nlptools.preprocessing.tagging.tagger import Tagger

CONTEXT_FIELDS: tuple[str, ...]

class Context:
    items: Table
    def __init__(self, upos_of_tags: Iterable[str | None]) -> None: ...
    def load(self, batch: Batch, tags: NDArray[np.intc]) -> Context: ...

class TaggerKernel(Kernel):
    def __init__(self, tagger: Tagger) -> None: ...
