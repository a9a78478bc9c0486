from nlptools.core.document import Document
from nlptools.core.span import Span
from nlptools.matching.words import Source

class PhraseSearch:
    def __init__(self, phrases: dict[str, list[tuple[int, ...]]], source: Source) -> None: ...
    def __call__(self, target: Document | Span) -> list[Span]: ...
