"""The formats that `nlptools annotate` reads and writes, by name. All are streamed."""

import re
from collections.abc import Callable, Iterable, Iterator

from nlptools.core.document import Document
from nlptools.core.errors import DataError
from nlptools.formats.conllu import read_conllu
from nlptools.formats.conllu_writer import ConlluWriter
from nlptools.formats.files import PathLike, name_of, open_text, writing
from nlptools.formats.jsonl_writer import JsonLinesWriter

PIECE_LENGTH = 100_000
MAX_LINE = 10_000_000
# Where to cut a long text, from best to worst: a blank line, the end of a sentence at the end of
# a line, the likely end of a sentence (not after "Dr." or "3."), any line break, any space.
_END = r"""[.!?]["'”“’»«)]?"""
_CUTS = [
    re.compile(f"(?s:.*){cut}")
    for cut in (
        r"\n[^\S\n]*\n|(?s:.*)\r[ \t]*\r(?=[^\n])",
        rf"[^\W\d]{{5}}{_END} *\n(?![a-z])",
        rf"[^\W\d]{{5}}{_END} +(?=[A-Z])|(?s:.*)[。！？।]",
        r"\n",
        r"\s",
    )
]


def read_text(path: PathLike, encoding: str = "utf-8-sig") -> Iterator[str]:
    """Running text in pieces of at most 100,000 characters, which add up to the whole."""
    with open_text(path, encoding, newline="") as file:  # offsets count the file's own line ends
        text = ""
        while len(text := text + file.read(PIECE_LENGTH + 1 - len(text))) > PIECE_LENGTH:
            matches = (cut.match(text, 0, PIECE_LENGTH) for cut in _CUTS)
            end = next((match.end() for match in matches if match), PIECE_LENGTH)
            yield text[:end]
            text = text[end:]
        if text:
            yield text


def read_documents_by_line(path: PathLike, encoding: str = "utf-8-sig") -> Iterator[str]:
    """Each line as a text, also an empty one, so that output lines up with input."""
    with open_text(path, encoding) as file:
        for number, line in enumerate(iter(lambda: file.readline(MAX_LINE + 1), ""), 1):
            text = line.removesuffix("\n")
            if len(text) > MAX_LINE:
                raise DataError(
                    f"{name_of(path)}, line {number}: a line can have at most {MAX_LINE:,} "
                    "characters; --input-format text takes lines of any length"
                )
            yield text


def read_tokens(path: PathLike, encoding: str = "utf-8-sig") -> Iterator[Document]:
    """Each line that is not empty as a sentence, with white space between its words."""
    for line in read_documents_by_line(path, encoding):
        if words := line.split():
            yield Document.from_words([words])


READERS: dict[str, Callable[[PathLike, str], Iterator[str | Document]]] = {
    "text": read_text,
    "lines": read_documents_by_line,
    "tokens": read_tokens,
    "conllu": read_conllu,
}
OUTPUT_FORMATS = ("conllu", "jsonl")


def read_corpus(
    paths: Iterable[PathLike], input_format: str | None = None, encoding: str = "utf-8-sig"
) -> Iterator[str | Document]:
    """What `Pipeline.pipe` takes, from one file after another."""
    for path in paths:
        yield from READERS[input_format or ("conllu" if _has_suffix(path, "conllu") else "text")](
            path, encoding
        )


def write_corpus(
    docs: Iterable[Document],
    path: PathLike,
    output_format: str | None,
    chunk_ranges: Callable[[Document], list[tuple[int, int]] | None],
) -> None:
    """Write documents as they come. Without a format, the name of the file decides."""
    jsonl = output_format == "jsonl" if output_format else _has_suffix(path, "jsonl")
    writer = JsonLinesWriter(chunk_ranges) if jsonl else ConlluWriter()
    with writing(path) as file:
        for doc in docs:
            file.write(writer.encode(doc))


def _has_suffix(path: PathLike, suffix: str) -> bool:
    return name_of(path).lower().removesuffix(".gz").removesuffix(".xz").endswith(f".{suffix}")
