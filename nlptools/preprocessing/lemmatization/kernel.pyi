from nlptools.engine.kernel import Kernel
from nlptools.preprocessing.lemmatization.rules import Rules

class LemmaKernel(Kernel):
    def __init__(self, rules: Rules, overrides: dict[tuple[str, str], str]) -> None: ...
