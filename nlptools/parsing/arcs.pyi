import numpy as np
from numpy.typing import NDArray

from nlptools.engine.batch import Batch
from nlptools.learning.features import Table

ARC_FIELDS: tuple[str, ...]

class Arcs:
    items: Table
    def load(self, batch: Batch, heads: NDArray[np.intc]) -> Arcs: ...
