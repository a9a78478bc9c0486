"""CoNLL-U files, read lazily and written back without loss."""

from collections.abc import Iterator
from itertools import chain

from nlptools.core.document import Document
from nlptools.core.errors import DataError
from nlptools.formats.conllu_reader import read_comments, read_documents
from nlptools.formats.files import PathLike, name_of, open_text
from nlptools.formats.tagged_text import is_tagged, read_tagged


def read_conllu(path: PathLike, encoding: str = "utf-8-sig") -> Iterator[Document]:
    """The documents of a CoNLL-U or CoNLL-X file, lazily.

    A document runs from one `# newdoc` to the next, for at most 10,000 sentences. Where there is
    no `# newdoc`, each sentence is a document.
    """
    with open_text(path, encoding) as lines:
        yield from read_documents(lines, name_of(path))


def read_treebank(path: PathLike, encoding: str = "utf-8-sig") -> list[Document]:
    """Training data: CoNLL-U, CoNLL-X or word/TAG text, with some sentences and no cycles."""
    name = name_of(path)
    with open_text(path, encoding) as file:
        start, tagged = [], False
        for line in file:
            start.append(line)
            if line.strip() and not line.startswith("#"):
                tagged = is_tagged(line)
                break
        lines = chain(start, file)
        docs = read_tagged(lines, name) if tagged else list(read_documents(lines, name, True))
    if not docs:
        raise DataError(f"{name} has no sentences")
    return docs


def opens_paragraph(doc: Document) -> bool:
    """Whether a document that was read starts with `# newdoc` or `# newpar`."""
    if not isinstance(doc.source, bytes):
        return False
    first_sentence = doc.source[: doc.source.find(b"\n\n")]
    _, new_document, new_paragraph = read_comments(first_sentence.decode().split("\n"))
    return new_document or new_paragraph
