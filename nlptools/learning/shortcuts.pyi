import numpy as np
from numpy.typing import NDArray

class Shortcuts:
    def __init__(self, slots: NDArray[np.uint32] | None = None) -> None: ...
    @property
    def array(self) -> NDArray[np.uint32]: ...
    @staticmethod
    def learn(
        keys: NDArray[np.uint32], labels: NDArray[np.intc], weights: NDArray, tolerance: float
    ) -> Shortcuts: ...
