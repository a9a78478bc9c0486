"""Reading vectors in word2vec's text and binary formats."""

import codecs
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import IO

import numpy as np

from nlptools.core.errors import DataError
from nlptools.core.vectors import Vector
from nlptools.formats.files import PathLike
from nlptools.lexicon.word_list import WordList
from nlptools.lexicon.word_vectors import WordVectors

HEADER = re.compile(rb"\s*(\d{1,12})\s+(\d{1,5})\s*")  # how many words, and numbers for each
TEXT_ROW = re.compile(rb"\s*\S+[ \t][ -~\t]+(\r?\n|$)")
CONTROL_CHARACTER = re.compile(rb"[\x00-\x08\x0e-\x1f]")


def read_word2vec(path: PathLike) -> WordVectors:
    """Read either format. Text may lack the header, as GloVe's does. A repeated word keeps its
    first vector."""
    vectors: dict[str, Vector] = {}
    n_read = 0
    with Path(path).open("rb") as file:
        try:
            n_promised, rows = _rows(file)
            for word, vector in rows:
                if not np.isfinite(vector).all():
                    raise ValueError("it holds a number that is not finite")
                vectors.setdefault(word.decode(), vector)
                n_read += 1
        except ValueError as error:
            raise DataError(f"{path}, word2vec vector {n_read + 1}: {error}") from error
    if n_promised not in (None, n_read):
        raise DataError(f"{path}: its header promises {n_promised} vectors, but it has {n_read}")
    if not vectors:
        raise DataError(f"{path} holds no vectors")
    return WordVectors(WordList.of(vectors), np.stack(list(vectors.values())))


def _rows(file: IO[bytes]) -> tuple[int | None, Iterator[tuple[bytes, Vector]]]:
    """The number of rows that the header gives, if there is one, and the rows."""
    lines = (line for raw in file if (line := raw.removeprefix(codecs.BOM_UTF8).strip()))
    first = next(lines, None)
    if first is None:
        return None, iter(())
    if not (header := HEADER.fullmatch(first)):
        return None, _text_rows(chain([first], lines), len(first.split()) - 1)
    n_words, size = map(int, header.groups())
    start, sample = file.tell(), file.read(4096)
    file.seek(start)
    if not size or (TEXT_ROW.match(sample) and not CONTROL_CHARACTER.search(sample)):
        return n_words, _text_rows(lines, size)
    return n_words, _binary_rows(file, size)


def _text_rows(lines: Iterator[bytes], size: int) -> Iterator[tuple[bytes, Vector]]:
    if not size:
        raise ValueError("expected a word and its numbers, with spaces between them")
    for line in lines:
        word, *numbers = line.split()
        if len(numbers) != size:
            raise ValueError(f"expected {size} numbers after the word, found {len(numbers)}")
        yield word, np.array(numbers, np.float32)


def _binary_rows(file: IO[bytes], size: int) -> Iterator[tuple[bytes, Vector]]:
    while True:
        word = bytearray()
        while (byte := file.read(1)) not in (b" ", b""):
            word += byte
        if not byte and not word.strip():
            return
        numbers = file.read(4 * size)
        if len(numbers) < 4 * size:
            raise ValueError("the file ends in the middle of it")
        yield bytes(word.replace(b"\n", b"")), np.frombuffer(numbers, "<f4")
