"""Entities as spans, and as the column of BIO tags that stores them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from nlptools.core.span import Span

if TYPE_CHECKING:
    from nlptools.core.document import Document

_SUBTYPE = re.compile(r"([A-Z]+)(deriv|part)")  # GermEval's


def split_label(name: str) -> tuple[str, str | None]:
    """LOCderiv is the label LOC with the subtype deriv."""
    match = _SUBTYPE.fullmatch(name)
    return (match[1], match[2]) if match else (name, None)


def bio_ranges(tags: Sequence[str | None]) -> Iterator[tuple[int, int, str]]:
    """The first word, the stop and the name of each entity. A stray I- starts one too."""
    first, stop, name = 0, 0, ""
    for i, tag in [(i, tag) for i, tag in enumerate(tags) if tag != "O" and tag]:
        if not (i == stop > first and tag == f"I-{name}"):
            if stop > first:
                yield first, stop, name
            first, name = i, tag[2:]
        stop = i + 1
    if stop > first:
        yield first, stop, name


def entity_spans(doc: Document) -> list[Span] | None:
    tags = doc.column("entity")
    if tags and not any(tags):
        return None
    spans = []
    for first, stop, name in bio_ranges(tags):
        span = Span(doc, first, stop, *split_label(name))
        probabilities = [word.entity_probability for word in span]
        span.confidence = None if None in probabilities else min(probabilities)
        spans.append(span)
    return spans


def set_entities(doc: Document, spans: Iterable[Span]) -> None:
    spans, tags = list(spans), ["O"] * len(doc)
    for span in spans:
        if not isinstance(span, Span) or span.doc is not doc or not span or not span.label:
            raise ValueError(f"an entity must be a labelled span of the same document: {span!r}")
        if set(tags[span.first : span.stop]) != {"O"}:
            raise ValueError(f"entities cannot overlap, and {span.text!r} overlaps another")
        name = span.label + (span.subtype or "")
        tags[span.first : span.stop] = [f"B-{name}", *[f"I-{name}"] * (len(span) - 1)]
    doc.set_column("entity", tags)
    for span in spans:
        for word in span:
            word.entity_probability = span.confidence
