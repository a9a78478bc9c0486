import numpy as np
from numpy.typing import NDArray

from nlptools.engine.batch import Batch
from nlptools.learning.perceptron import Perceptron
from nlptools.learning.templates import Templates
from nlptools.parsing.training import SearchOptions

class MaxViolation:
    perceptron: Perceptron
    def __init__(
        self,
        templates: Templates,
        batch: Batch,
        heads: NDArray[np.intc],
        bits: int,
        options: SearchOptions,
    ) -> None: ...
    def learn(self, sentences: NDArray[np.intp]) -> None: ...
