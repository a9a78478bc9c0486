"""Matching long lists of phrases."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from nlptools.core.document import Document
from nlptools.core.span import Span
from nlptools.matching.attributes import normalized
from nlptools.matching.base import BaseMatcher, Search
from nlptools.matching.phrases import PhraseSearch
from nlptools.matching.words import Source, Words, value_key

SOURCES = {"text": Source.TEXT, "orth": Source.TEXT, "lower": Source.LOWER, "lemma": Source.LEMMA}


class PhraseMatcher(BaseMatcher[Span]):
    """Finds phrases by their text, their lower case or their lemmas.

    `nlp` splits the phrases that are given as strings into words, and finds their lemmas.
    """

    def __init__(self, nlp: Callable[[str], Document] | None = None, attr: str = "text") -> None:
        super().__init__()
        if nlp is not None and not callable(nlp):
            raise TypeError(f"nlp must be a pipeline or None, not {type(nlp).__name__}")
        if str(attr).lower() not in SOURCES:
            raise ValueError(f"attr must be 'text', 'lower' or 'lemma', not {attr!r}")
        self._nlp, self._source = nlp, SOURCES[attr.lower()]

    def add(self, label: str, patterns: Iterable[str | Sequence[str] | Document | Span]) -> None:
        """A phrase is a string, a list of words (of lemmas, if they are compared), a Document or
        a Span."""
        if self._source == Source.LOWER and self._nlp and not isinstance(patterns, str | Document):
            patterns = list(patterns)
            patterns += [doc for phrase in patterns for doc in self._other_splits(phrase)]
        self._add(label, patterns, self._keys)

    def _other_splits(self, phrase: Any) -> list[Document]:
        """Letter case can change the words: "St. Louis" is two, and "st. louis" three."""
        if not (self._nlp and isinstance(phrase, str)) or phrase.replace(" ", "").isalnum():
            return []
        own = self._keys(phrase)
        docs = map(self._nlp, [phrase.lower(), phrase.title(), phrase.upper()])
        splits = {self._keys(doc): doc for doc in docs}
        return [doc for keys, doc in splits.items() if keys != own]

    def _compile(self) -> Search[Span]:
        return PhraseSearch(self._patterns, self._source)

    def _keys(self, phrase: Any) -> tuple[int, ...]:
        if isinstance(phrase, str):
            phrase = _plain_words(phrase) if self._nlp is None else self._nlp(phrase)
        if isinstance(phrase, Document | Span):
            keys = Words(phrase, ()).keys_of(self._source)
        elif isinstance(phrase, list | tuple) and all(isinstance(w, str) and w for w in phrase):
            words = normalized(list(phrase))
            if self._source == Source.LOWER:
                words = [word.lower() for word in words]
            keys = tuple(value_key(self._source, word) for word in words)
        else:
            raise ValueError(f"expected a string, a list of words or a Document, not {phrase!r}")
        if not keys:
            raise ValueError("the phrase is empty")
        return keys


def _plain_words(phrase: str) -> list[str]:
    """Only a tokenizer knows the words of "Ben & Jerry's", and a wrong guess would never match."""
    words = normalized(phrase.split())
    if not all(word.isalnum() or len(word) == 1 for word in words):
        raise ValueError(
            f"cannot tell the words of {phrase!r}: use PhraseMatcher(nlp), or give a list of words"
        )
    return words
