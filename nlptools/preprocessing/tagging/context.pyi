from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from nlptools.engine.batch import Batch
from nlptools.learning.decoder import Decoder
from nlptools.learning.features import Table

CONTEXT_FIELDS: tuple[str, ...]
DOUBT_FIELDS: tuple[str, ...]

class Context:
    items: Table
    doubts: Table
    def __init__(self, upos_of_tags: Iterable[str | None]) -> None: ...
    def load(self, batch: Batch, tags: NDArray[np.intc]) -> Context: ...
    def load_doubts(self, batch: Batch, tags: Decoder) -> Context: ...
