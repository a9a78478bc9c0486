import numpy as np
from numpy.typing import NDArray

from nlptools.core.parts import Parts

def table_size(bits: int, n_labels: int) -> int: ...

class Weights:
    def to_parts(self) -> Parts: ...

class HashedWeights(Weights):
    def __init__(self, table: NDArray[np.int8], bits: int, scale: float, n_labels: int) -> None: ...

class ExactWeights(Weights):
    def __init__(
        self, features: NDArray[np.uint32], rows: NDArray[np.float32], n_labels: int
    ) -> None: ...
