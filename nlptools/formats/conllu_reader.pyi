from collections.abc import Iterable, Iterator

from nlptools.core.document import Document

def read_documents(
    lines: Iterable[str], name: str, refuse_cycles: bool = False
) -> Iterator[Document]: ...
def read_comments(lines: list[str]) -> tuple[str | None, bool, bool]: ...
