"""A trained lemmatizer."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from numpy.typing import NDArray

from nlptools.core.document import Document
from nlptools.core.parts import Arrays, Config, Parts, unpack_text
from nlptools.preprocessing.lemmatization.kernel import LemmaKernel
from nlptools.preprocessing.lemmatization.rules import Rules
from nlptools.preprocessing.lemmatization.spelling import LONGEST_WORD, Casing, Strings

Overrides = Mapping[Any, str]  # from a form, or a pair of a form and its UPOS or XPOS tag


class Lemmatizer:
    """Edit rules chosen by a word's affixes and tags, and a lexicon of the words they get wrong."""

    def __init__(self, arrays: Arrays) -> None:
        _check(arrays)
        self._arrays = arrays
        self._rules = Rules(arrays, Strings(unpack_text(arrays["text"]), arrays["lengths"]))

    def lemma(
        self, word: str, upos: str | None = None, xpos: str | None = None, feats: str | None = None
    ) -> str:
        """The lemma of one word in NFC, given at least one of its tags."""
        return self._rules.lemma(word, upos, xpos, feats)

    def kernel(self, overrides: Overrides | None = None) -> LemmaKernel:
        return LemmaKernel(self._rules, checked_overrides(overrides))

    def to_parts(self) -> Parts:
        return {}, dict(self._arrays)

    @classmethod
    def from_parts(cls, config: Config, arrays: Arrays) -> Lemmatizer:
        return cls(arrays)

    def __reduce__(self) -> tuple[type[Lemmatizer], tuple[Arrays]]:
        return Lemmatizer, (self._arrays,)


def checked_overrides(overrides: Overrides | None) -> dict[tuple[str, str], str]:
    """A user's lemmas by the word as models see it and the tag, which is "" for any."""
    if overrides is None:
        return {}
    if not isinstance(overrides, Mapping):
        raise TypeError(f"lemmas must be a dict such as {{'data': 'datum'}}, not {overrides!r:.60}")
    pairs = [(key, "") if isinstance(key, str) else key for key in overrides]
    for pair, (key, lemma) in zip(pairs, overrides.items(), strict=True):
        if not (isinstance(pair, tuple) and [isinstance(part, str) for part in pair] == [True] * 2):
            raise TypeError(f"a key of lemmas must be a form or a (form, tag) pair, not {key!r}")
        if not isinstance(lemma, str):
            raise TypeError(f"the lemma of {key!r} must be a string, not {lemma!r}")
        if not (pair[0].strip() and lemma.strip()):
            raise ValueError(f"a form or lemma cannot be empty: {key!r}: {lemma!r}")
    norms = Document.from_words([[form for form, _ in pairs]]).column("norm")
    keys = zip(norms, [tag for _, tag in pairs], strict=True)
    return dict(zip(keys, overrides.values(), strict=True))


def _check(arrays: Arrays) -> None:
    """Refuse any index that the kernel would follow out of its array."""
    n_strings = len(arrays["lengths"])
    _check_range("lengths", arrays["lengths"], LONGEST_WORD + 1)
    _check_range("exception_lemmas", arrays["exception_lemmas"], n_strings)
    _check_columns("tag_facts", arrays["tag_facts"], Casing.N_CASINGS + 1)
    _check_columns("front_edits", arrays["front_edits"], 3)
    _check_columns("back_edits", arrays["back_edits"], 4)
    _check_range("front_edits", arrays["front_edits"][:, 0], 2)
    _check_range("front_edits", arrays["front_edits"][:, 1:], n_strings)
    _check_range("back_edits", arrays["back_edits"], n_strings)
    for side in "front", "back":
        choices = arrays[f"{side}_choices"]
        _check_columns(f"{side}_choices", choices, 2)
        _check_range(f"{side}_choices", choices[:, 0], len(arrays[f"{side}_edits"]))
        _check_range(f"{side}_nodes", arrays[f"{side}_nodes"], len(choices))
        if choices[-1:, 1].any():
            raise ValueError(f"the lemmatizer's {side}_choices have no end")


def _check_range(name: str, array: NDArray[Any], stop: int) -> None:
    if array.dtype.kind not in "iu" or (array.size and not 0 <= array.min() <= array.max() < stop):
        raise ValueError(f"the lemmatizer's {name} are out of range")


def _check_columns(name: str, array: NDArray[Any], columns: int) -> None:
    if array.shape[1:] != (columns,):
        raise ValueError(f"the lemmatizer's {name} must have {columns} columns")
