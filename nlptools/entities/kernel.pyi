from enum import IntEnum

from nlptools.engine.kernel import Kernel
from nlptools.entities.recognizer import Recognizer

class Position(IntEnum):
    BEGIN = 0
    INSIDE = 1
    LAST = 2
    UNIT = 3
    N_POSITIONS = 4

class RecognizerKernel(Kernel):
    def __init__(self, recognizer: Recognizer) -> None: ...
