from nlptools.engine.kernel import Kernel
from nlptools.parsing.parser import Parser

class ParserKernel(Kernel):
    def __init__(self, parser: Parser, beam: int) -> None: ...
