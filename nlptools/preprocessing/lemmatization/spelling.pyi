from enum import IntEnum

from numpy.typing import ArrayLike

LONGEST_WORD: int

class Casing(IntEnum):
    LOWER = 0
    TITLE = 1
    MIXED = 2
    UPPER = 3
    N_CASINGS = 4

class Strings:
    def __init__(self, text: str, lengths: ArrayLike) -> None: ...

def folded(word: str) -> tuple[str, int]: ...
def recased(lemma: str, word: str, casing: int) -> str: ...
def extended(key: int, letters: str) -> int: ...
