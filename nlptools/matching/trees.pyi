from nlptools.core.document import Document
from nlptools.core.span import Span
from nlptools.matching.dependency_matcher import DependencyMatch, Node

RELATIONS: dict[str, tuple[int, int, bool]]

class TreeSearch:
    def __init__(
        self, patterns: list[tuple[str, list[Node]]], kind: type[DependencyMatch]
    ) -> None: ...
    def __call__(self, target: Document | Span) -> list[DependencyMatch]: ...
