from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from nlptools.learning.crf import Crf
from nlptools.preprocessing.tokenization.rules import Rules

FIELDS: tuple[str, ...]
WORD_FIELDS: tuple[str, ...]
GROUPS: tuple[int, ...]
SPACED_WORDS: int

class Decision(IntEnum):
    CONTINUE = ...
    BREAK = ...
    JOIN = ...
    KEEP = ...
    EXPAND = ...

class SentenceSplitter:
    def __init__(
        self, rules: Rules, quiet_gaps: NDArray[np.uint64], crf: Crf | None = None
    ) -> None: ...
