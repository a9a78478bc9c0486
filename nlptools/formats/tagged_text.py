"""Tagged text: a sentence a line, as in `The/DT cat/NN sleeps/VBZ`."""

from collections.abc import Iterable

from nlptools.core.columns import LABEL_COLUMNS
from nlptools.core.document import Document
from nlptools.core.errors import DataError
from nlptools.core.labels import UD_TAGS, Labels


def is_tagged(line: str) -> bool:
    """Whether a line starts with word/TAG, which no line of CoNLL-U but a comment can."""
    word, _, tag = line.split()[0].rpartition("/")
    return bool(word and tag)


def read_tagged(lines: Iterable[str], name: str) -> list[Document]:
    """A document for each line. The tags are `upos` if all are UD's, and else `xpos`."""
    sentences = []
    for number, line in enumerate(lines, 1):
        items = line.split()
        for item in items:
            if not is_tagged(item):
                raise DataError(f"{name}, line {number}: expected word/TAG, not {item[:40]!r}")
        if items:
            sentences.append([item.rsplit("/", 1) for item in items])
    table = Labels(tag for sentence in sentences for _, tag in sentence)
    column = "upos" if UD_TAGS.issuperset(table.names[1:]) else "xpos"
    docs = []
    for sentence in sentences:
        words, tags = zip(*sentence, strict=True)
        doc = Document.from_words([words])
        doc.use_labels(LABEL_COLUMNS[column], table)
        doc.set_column(column, tags)
        docs.append(doc)
    return docs
