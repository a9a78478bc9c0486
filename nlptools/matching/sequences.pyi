from nlptools.core.document import Document
from nlptools.core.span import Span
from nlptools.matching.token_matcher import Element

class SequenceSearch:
    def __init__(self, rules: list[tuple[str, list[list[Element]], str | None]]) -> None: ...
    def __call__(self, target: Document | Span) -> list[Span]: ...
