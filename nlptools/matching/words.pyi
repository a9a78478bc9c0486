from enum import IntEnum

from nlptools.core.document import Document
from nlptools.core.span import Span

class Source(IntEnum):
    TEXT = 0
    LOWER = 1
    LEMMA = 2
    STEM = 3
    POS = 4
    TAG = 5
    MORPH = 6
    DEP = 7
    ENT = 8
    STOP = 9
    PLACE = 10

class Words:
    def __init__(self, target: Document | Span, sources: tuple[Source, ...]) -> None: ...
    def keys_of(self, source: Source) -> tuple[int, ...]: ...

def value_key(source: Source, value: str) -> int: ...
