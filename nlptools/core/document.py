"""An annotated text."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, overload

from nlptools.core import vectors
from nlptools.core.columns import Columns
from nlptools.core.span import Sentences, Span, select
from nlptools.core.token import Token, tokens


class Document(Columns):
    """A text and its words. Iterating and indexing give words, and slicing gives a Span."""

    __slots__ = ()

    @classmethod
    def from_words(cls, sentences: Iterable[Iterable[str]], **columns: Iterable[Any]) -> Document:
        """A document of given words, joined by spaces, with columns as `set_column` takes them."""
        doc = cls._of_words([_checked_words(words) for words in _not_a_string(sentences)])
        for name, values in columns.items():
            doc.set_column(name, values)
        return doc

    def __iter__(self) -> Iterator[Token]:
        return tokens(self, 0, len(self))

    @overload
    def __getitem__(self, index: int) -> Token: ...
    @overload
    def __getitem__(self, index: slice) -> Span: ...
    def __getitem__(self, index: int | slice) -> Token | Span:
        return select(self, range(len(self)), index)

    def __repr__(self) -> str:
        return self.text

    @property
    def sentences(self) -> Sentences:
        return Sentences(self)

    @property
    def vector(self) -> vectors.Vector | None:
        return vectors.mean_vector(self.model, self.column("norm"))

    def similarity(self, other: vectors.HasVector) -> float:
        return vectors.similarity(self, other)


def _not_a_string(items: Iterable[Any]) -> Iterable[Any]:
    if isinstance(items, str | bytes):
        raise TypeError(
            "words must be a list of sentences, each a list of words, as in "
            f"[['Hello', 'world']], but {items[:40]!r} is a string"
        )
    return items


def _checked_words(sentence: Iterable[str]) -> list[str]:
    words = list(_not_a_string(sentence))
    for word in words:
        if not isinstance(word, str):
            raise TypeError(f"a word must be a string, not {word!r}")
        if not word or word.isspace():
            raise ValueError(f"a word cannot be empty or white space: {word!r} in {words[:20]}")
    return words
