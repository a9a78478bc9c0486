"""Handing a document to spaCy or pandas."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from nlptools.core.document import Document
from nlptools.core.extras import require

if TYPE_CHECKING:
    from pandas import DataFrame

SURROGATE = re.compile("[\ud800-\udfff]")
SPACY_COLUMNS = {
    "words": "text",
    "lemmas": "lemma",
    "pos": "upos",
    "tags": "xpos",
    "morphs": "feats",
    "deps": "deprel",
}


def to_spacy(doc: Document, vocab: Any = None) -> Any:
    """A spaCy Doc whose token i is word i, with the annotation that `doc` has.

    spaCy builds its text from the words, so German "im" becomes "in dem" and any run of white
    space one space. `user_data["offsets"]` has the start and end of each word in our text.
    """
    spacy = require("spacy", extra="spacy")
    if vocab is None:
        vocab = _blank_vocab(spacy, "xx" if doc.model is None else doc.model.language.code)
    columns: dict[str, Any] = {
        argument: _encodable(values)
        for argument, name in SPACY_COLUMNS.items()
        if any(values := doc.column(name))
    }
    columns.setdefault("words", [])
    heads = doc.column("head")
    if max(heads, default=-1) >= 0:
        columns["heads"] = [i if head < 0 else head for i, head in enumerate(heads)]
        columns["deps"] = [deprel or "dep" for deprel in doc.column("deprel")]
    offsets = [(word.start, word.end) for word in doc]
    next_starts = [start for start, _ in offsets] + [len(doc.text)]
    spaces = [end != next_starts[i + 1] for i, (_, end) in enumerate(offsets)]
    result = spacy.tokens.Doc(vocab, spaces=spaces, user_data={"offsets": offsets}, **columns)
    # spaCy has read sentences from the trees, which can go wrong where arcs cross.
    starts = np.full(len(doc), -1, np.int64)
    starts[[sentence.first for sentence in doc.sentences]] = 1
    result.from_array(["SENT_START"], starts.view(np.uint64))
    if any(doc.column("entity")):
        result.ents = [
            spacy.tokens.Span(result, ent.first, ent.stop, ent.label, span_id=ent.subtype or 0)
            for ent in doc.ents or ()
        ]
    # spaCy's own rules for chunks expect other relations than UD's.
    result.user_data["noun_chunks"] = [(chunk.first, chunk.stop) for chunk in doc.noun_chunks or ()]
    result.noun_chunks_iterator = _stored_chunks
    result.cats = dict(doc.cats or {})
    return result


def _stored_chunks(doc_or_span: Any) -> Iterator[tuple[int, int, int]]:
    doc = doc_or_span.doc
    start = getattr(doc_or_span, "start", 0)
    for first, stop in doc.user_data["noun_chunks"]:
        if start <= first and stop <= start + len(doc_or_span):
            yield first, stop, doc.vocab.strings.add("NP")


def _blank_vocab(spacy: Any, code: str) -> Any:
    try:
        defaults = spacy.util.get_lang_class(code).Defaults
    except ImportError:  # a language that spaCy does not know
        return _blank_vocab(spacy, "xx")
    return spacy.vocab.create_vocab(code, defaults)


def _encodable(values: list[str | None]) -> list[str]:
    """spaCy stores UTF-8, which has no lone surrogates."""
    return [SURROGATE.sub("\ufffd", value or "") for value in values]


def to_pandas(doc: Document) -> DataFrame:
    """A row a word, indexed by `i`, which is also what `head` holds. The columns are always the
    same: those of a step that did not run hold missing values."""
    pandas = require("pandas", extra="pandas")
    arrays = doc.to_arrays()

    def strings(values: list[str | None]) -> Any:
        return pandas.array(values, dtype="string[python]")

    return pandas.DataFrame(
        {
            "sentence": arrays["sentence"],
            "text": strings(doc.column("text")),
            "start": arrays["start"],
            "end": arrays["end"],
            "lemma": strings(doc.column("lemma")),
            "stem": strings([word.stem for word in doc]),
            **{name: strings(doc.column(name)) for name in ("upos", "xpos", "feats")},
            "head": pandas.arrays.IntegerArray(arrays["head"], arrays["head"] < 0),
            **{name: strings(doc.column(name)) for name in ("deprel", "entity")},
            "multiword": strings([word.multiword for word in doc]),
        },
        index=pandas.RangeIndex(len(doc), name="i"),
    )
