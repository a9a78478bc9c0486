"""Tokenized text as one array of word numbers, four bytes a word."""

from array import array
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import count

import numpy as np
from numpy.typing import NDArray

from nlptools.core.document import Document
from nlptools.core.errors import DataError

MAX_LENGTH = 10**9  # words and sentence boundaries, so that counts fit in 32 bits


@dataclass(frozen=True)
class Corpus:
    """In `text`, two numbers follow those of `words`: `rare` and `boundary`."""

    words: list[str]  # the most frequent first
    counts: NDArray[np.intp]
    text: NDArray[np.intc]  # starts and ends with a boundary
    n_running_words: int

    @property
    def rare(self) -> int:
        """Stands for every word that is not in `words`."""
        return len(self.words)

    @property
    def boundary(self) -> int:
        """Stands between sentences."""
        return len(self.words) + 1

    @cached_property
    def bigrams(self) -> tuple[NDArray[np.intc], NDArray[np.intc], NDArray[np.intc]]:
        """The first word, the second word and the count of each distinct bigram."""
        base = self.boundary + 1
        codes = self.text[:-1].astype(np.int64) * base + self.text[1:]
        codes, counts = np.unique(codes, return_counts=True)
        return (
            (codes // base).astype(np.intc),
            (codes % base).astype(np.intc),
            counts.astype(np.intc),
        )


def read_corpus(docs: Iterable[Document], min_count: int, max_words: int) -> Corpus:
    numbers: dict[str, int] = defaultdict(count(1).__next__)  # as first met; 0 is the boundary
    text = array("i", [0])
    for doc in docs:
        if not isinstance(doc, Document):
            raise TypeError(f"a lexicon is built from Documents, not from {type(doc).__name__}")
        numbered = list(map(numbers.__getitem__, doc.column("norm")))
        for sentence in range(doc.n_sentences):
            start, stop = doc.sentence_range(sentence)
            text.fromlist([*numbered[start:stop], 0])
        if len(text) > MAX_LENGTH:
            raise DataError(f"a lexicon is built from at most {MAX_LENGTH:,} words")

    words, counts = ["", *numbers], np.bincount(text)
    frequent = np.argsort(-counts, kind="stable")[: (counts >= min_count).sum()]
    kept = [i for i in frequent.tolist() if i and "\n" not in words[i]][:max_words]
    n_running_words = int(counts[1:].sum())
    if len(kept) < 2:
        raise DataError(
            f"too little text for a lexicon: of its {n_running_words} words, "
            f"fewer than two occur {min_count} times or more"
        )
    renumbered = np.full(len(words), len(kept), np.intc)
    renumbered[kept], renumbered[0] = np.arange(len(kept)), len(kept) + 1
    return Corpus([words[i] for i in kept], counts[kept], renumbered[text], n_running_words)
