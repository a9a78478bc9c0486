"""Checking the texts and labels that users pass."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from nlptools.core.document import Document
from nlptools.core.errors import DataError
from nlptools.core.span import Span

Text = str | Document | Span
Label = str | int


def checked_texts(texts: Iterable[Text]) -> Iterator[Text]:
    if isinstance(texts, Text | bytes):
        raise TypeError("expected a list of texts, but got one text: put it in a list")
    if getattr(texts, "ndim", 1) != 1:  # iterating over a DataFrame gives its column names
        raise TypeError("expected a list of texts, but got a table: pass one of its columns")
    for number, text in enumerate(texts):
        if not isinstance(text, Text):
            raise TypeError(f"texts[{number}] is not a string or a Document: {text!r:.60}")
        yield text


def strings(texts: Iterable[Text]) -> Iterator[str]:
    # str() turns NumPy's strings into the plain ones that kernels take.
    return (str(text) if isinstance(text, str) else text.text for text in checked_texts(texts))


def examples(
    texts: Iterable[Text], labels: Iterable[Any], multi_label: bool
) -> tuple[list[str], list[set[Label]]]:
    """The texts as strings, and a set of labels for each."""
    if isinstance(labels, str) or (multi_label and getattr(labels, "ndim", 1) != 1):
        raise TypeError("labels must be a list with an entry for each text")
    plain, sets = list(strings(texts)), [_label_set(entry) for entry in labels]
    if len(plain) != len(sets):
        raise DataError(f"there are {len(plain)} texts but labels for {len(sets)}")
    if not plain:
        raise DataError("there are no texts")
    for number, chosen in enumerate(sets):
        if len(chosen) != 1 and not multi_label:
            raise DataError(
                f"text {number} has {len(chosen)} labels: that needs a multi-label categorizer"
            )
    return plain, sets


def _label_set(entry: Any) -> set[Label]:
    if isinstance(entry, Mapping):  # like `doc.cats`
        entry = [label for label, value in entry.items() if value >= 0.5]
    elif isinstance(entry, str | bytes) or not isinstance(entry, Iterable):
        entry = [entry]
    labels = [label.item() if isinstance(label, np.generic) else label for label in entry]
    for label in labels:
        if not isinstance(label, Label):
            raise TypeError(f"a label must be a string or an integer, not {label!r:.60}")
    if len(labels) > 2 and set(labels) <= {0, 1}:
        raise TypeError(f"{labels!r:.60} looks like a row of indicators: give the labels' names")
    return set(labels)
