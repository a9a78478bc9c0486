from nlptools.engine.kernel import Kernel
from nlptools.preprocessing.tagging.tagger import Tagger

class TaggerKernel(Kernel):
    def __init__(self, tagger: Tagger) -> None: ...
