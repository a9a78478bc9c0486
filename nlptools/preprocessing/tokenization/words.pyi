import numpy as np
from numpy.typing import NDArray

from nlptools.learning.crf import Crf
from nlptools.preprocessing.tokenization.rules import Rules

FIELDS: tuple[str, ...]
WORD_FIELDS: tuple[str, ...]
GROUPS: tuple[int, ...]
ANY_AFFIX: int

class WordSplitter:
    def __init__(self, rules: Rules, seams: NDArray[np.uint64], crf: Crf | None = None) -> None: ...
    def examples(self, chunk: str) -> tuple[NDArray[np.uint32], NDArray[np.uint32]]: ...
    def possible_seams(self, chunk: str) -> list[tuple[int, int, int, int]]: ...
