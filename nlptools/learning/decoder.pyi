import numpy as np
from numpy.typing import NDArray

from nlptools.learning.crf import Crf
from nlptools.learning.features import Table

class Decoder:
    def __init__(self, crf: Crf) -> None: ...
    def predict(self, words: Table, items: Table) -> NDArray[np.intc]: ...
    def marginals(self, words: Table, items: Table) -> NDArray[np.float64]: ...
