import numpy as np
from numpy.typing import ArrayLike, NDArray

class Exchange:
    def __init__(
        self,
        firsts: ArrayLike,
        seconds: ArrayLike,
        counts: ArrayLike,
        classes: ArrayLike,
        n_targets: int,
    ) -> None: ...
    @property
    def classes(self) -> NDArray[np.intc]: ...
    @property
    def pairs(self) -> NDArray[np.intc]: ...
    def improve(self, start: int, stop: int) -> None: ...
