"""What a tokenizer knows of single words: the treebank's vocabulary and the language's lists."""

import unicodedata
from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

from nlptools.core.parts import Arrays, Config, Parts
from nlptools.preprocessing.tokenization.pieces import Vocabulary
from nlptools.preprocessing.tokenization.rules import Listed, Rules

MAX_LISTED_LENGTH = 100  # the time to match a list grows with its longest string

# The files in lang/<code>/.
LISTS = {
    "abbreviations": Listed.ABBREVIATION,
    "leading_abbreviations": Listed.LEADING,
    "trailing_abbreviations": Listed.TRAILING,
    "number_abbreviations": Listed.BEFORE_NUMBER,
    "abbreviation_endings": Listed.ENDING,
    "before_ordinals": Listed.BEFORE_ORDINAL,
    "after_ordinals": Listed.AFTER_ORDINAL,
    "clitics": Listed.CLITIC,
    "protected_words": Listed.PROTECTED,
}


class Lexical:
    """`entries` has a row for each key: the word's tag, casing, flags and contraction.

    A contraction is its words with tabs between them, and `entries` holds its number or -1.
    """

    def __init__(
        self,
        classes: NDArray[np.uint8],
        keys: NDArray[np.uint64],
        entries: NDArray[np.intc],
        contractions: list[str],
        lists: Mapping[str, list[str]],
    ) -> None:
        self.arrays: Arrays = {"classes": classes, "keys": keys, "entries": entries}
        self.vocabulary = Vocabulary(classes, keys, entries)
        self.contractions, self.lists = contractions, dict(lists)
        if entries[:, 3].max(initial=-1) >= len(contractions) or not all(
            word.split() == [word] for words in contractions for word in words.split("\t")
        ):
            raise ValueError("the table of contractions is damaged")
        self.spellings = {LISTS[name]: _spellings(lines) for name, lines in lists.items()}

    def rules(
        self, abbreviations: Iterable[str] = (), protected_words: Iterable[str] = ()
    ) -> Rules:
        """The language's rules, with a user's own words."""
        # "z. B." is two abbreviations, and "approx" stands for "approx."
        parts = [part for text in _checked("abbreviations", abbreviations) for part in text.split()]
        protected = _checked("protected_words", protected_words)
        for word in protected:
            if word.split() != [word]:
                raise ValueError(f"a protected word cannot hold white space: {word!r}")
        own = [
            (Listed.ABBREVIATION, _spellings(part.removesuffix(".") + "." for part in parts)),
            (Listed.PROTECTED, _normal_forms(protected)),
        ]
        return Rules(self.vocabulary, [*self.spellings.items(), *own])

    def to_parts(self) -> Parts:
        lists = {name: " ".join(lines) for name, lines in self.lists.items()}
        return {"contractions": self.contractions, "lists": lists}, self.arrays

    @classmethod
    def from_parts(cls, config: Config, arrays: Arrays) -> "Lexical":
        lists = {name: text.split() for name, text in config["lists"].items()}
        return cls(
            arrays["classes"], arrays["keys"], arrays["entries"], config["contractions"], lists
        )


def _spellings(words: Iterable[str]) -> set[str]:
    """The words as listed, and with the capital that they have at the start of a sentence."""
    return _normal_forms(form for word in words for form in (word, word[0].upper() + word[1:]))


def _normal_forms(words: Iterable[str]) -> set[str]:
    return {
        form
        for word in words
        for form in (word, unicodedata.normalize("NFC", word), unicodedata.normalize("NFD", word))
    }


def _checked(name: str, words: Iterable[str]) -> list[str]:
    if isinstance(words, str | bytes):
        raise TypeError(f"{name} must be a list of strings, but {words[:40]!r} is one string")
    words = list(words)
    for word in words:
        if not isinstance(word, str):
            raise TypeError(f"{name} must be a list of strings, but it holds {word!r}")
        if not 0 < len(word.strip()) <= MAX_LISTED_LENGTH:
            raise ValueError(
                f"each of {name} must have 1 to {MAX_LISTED_LENGTH} characters: {word[:40]!r}"
            )
    return words
