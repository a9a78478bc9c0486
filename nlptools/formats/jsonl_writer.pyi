from collections.abc import Callable

from nlptools.core.document import Document

class JsonLinesWriter:
    def __init__(
        self, chunk_ranges: Callable[[Document], list[tuple[int, int]] | None]
    ) -> None: ...
    def encode(self, doc: Document) -> bytes: ...
