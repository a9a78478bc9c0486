import numpy as np
from numpy.typing import NDArray

from nlptools.learning.crf_training import CrfOptions
from nlptools.learning.features import Table
from nlptools.learning.shortcuts import Shortcuts
from nlptools.learning.templates import Templates

class GradientDescent:
    def __init__(
        self,
        templates: Templates,
        groups: NDArray[np.intc],
        words: Table,
        items: Table,
        gold: NDArray[np.intc],
        weights: NDArray[np.float32],
        transitions: NDArray[np.float32],
        shortcuts: Shortcuts,
        bits: int,
        longest_step: int,
        options: CrfOptions,
    ) -> None: ...
    def learn(self, steps: NDArray[np.intc]) -> None: ...
