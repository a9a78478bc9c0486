import numpy as np
from numpy.typing import NDArray

class Vectors:
    def __len__(self) -> int: ...
    def scores(self, weights: NDArray[np.float32]) -> NDArray[np.float32]: ...
    def descend(
        self,
        weights: NDArray[np.float32],
        gold: NDArray[np.uint8],
        rows: NDArray[np.intp],
        multi_label: bool,
        rate: float,
        margin: float,
        dropout: float,
        seed: int,
    ) -> None: ...
