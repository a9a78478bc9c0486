from nlptools.core.parts import Arrays
from nlptools.preprocessing.lemmatization.spelling import Strings

class AffixTrees:
    def __init__(self, arrays: Arrays, side: str) -> None: ...

class Guesser:
    def __init__(self, arrays: Arrays, strings: Strings) -> None: ...
