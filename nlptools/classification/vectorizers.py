"""Bags of words and TF-IDF as scikit-learn transformers: we find the terms, it weighs them."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from typing import Any
from unicodedata import category

from nlptools.classification.examples import Text, checked_texts
from nlptools.core.document import Document
from nlptools.core.extras import require
from nlptools.core.span import Span
from nlptools.pipeline import process

base = require("sklearn.base", extra="sklearn")
counting = require("sklearn.feature_extraction.text", extra="sklearn")
validation = require("sklearn.utils.validation", extra="sklearn")

STEPS = {"word": "sentencize", "lemma": "lemmatization", "stem": "stemming"}


class BagOfWords(base.TransformerMixin, base.BaseEstimator):  # type: ignore[name-defined]
    """Counts of words, lemmas or stems, from strings or from annotated documents.

    `stop_words` is True for the language's list, or a list of your own. `tags` keeps only the
    words with one of these UPOS or XPOS tags. The options from `ngram_range` on are those of
    scikit-learn's CountVectorizer.
    """

    def __init__(
        self,
        lang: str = "en",
        *,
        form: str = "word",
        lowercase: bool = True,
        stop_words: bool | Collection[str] | None = False,
        tags: Collection[str] | None = None,
        punctuation: bool = False,
        ngram_range: tuple[int, int] = (1, 1),
        min_df: float = 1,
        max_df: float = 1.0,
        max_features: int | None = None,
        binary: bool = False,
    ) -> None:
        self.lang, self.form, self.lowercase = lang, form, lowercase
        self.stop_words, self.tags, self.punctuation = stop_words, tags, punctuation
        self.ngram_range, self.min_df, self.max_df = ngram_range, min_df, max_df
        self.max_features, self.binary = max_features, binary

    def fit(self, X: Iterable[Text], y: Any = None) -> BagOfWords:
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Iterable[Text], y: Any = None) -> Any:
        vectorizer = self._vectorizer(
            analyzer=list,
            min_df=self.min_df,
            max_df=self.max_df,
            max_features=self.max_features,
            binary=self.binary,
        )
        matrix = vectorizer.fit_transform(self.terms(X))
        self.vectorizer_, self.vocabulary_ = vectorizer, vectorizer.vocabulary_
        return matrix

    def transform(self, X: Iterable[Text]) -> Any:
        validation.check_is_fitted(self)
        return self.vectorizer_.transform(self.terms(X))

    def get_feature_names_out(self, input_features: Any = None) -> Any:
        validation.check_is_fitted(self)
        return self.vectorizer_.get_feature_names_out()

    def terms(self, texts: Iterable[Text]) -> Iterator[list[str]]:
        """What is counted in each text."""
        self._check_options()
        shortest, longest = self.ngram_range
        own = () if isinstance(self.stop_words, bool | None) else self.stop_words
        own_stop_words = {word.lower() for word in own}
        for text in checked_texts(texts):
            words = self._words(self._annotated(text), own_stop_words)
            yield [
                " ".join(words[start : start + n])
                for n in range(shortest, min(longest, len(words)) + 1)
                for start in range(len(words) - n + 1)
            ]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags

    def _vectorizer(self, **options: Any) -> Any:
        return counting.CountVectorizer(**options)

    def _check_options(self) -> None:
        if self.form not in STEPS:
            raise ValueError(f"form must be one of {', '.join(STEPS)}, not {self.form!r}")
        if isinstance(self.stop_words, str):
            raise TypeError("stop_words must be True, for the language's own, or a list of words")
        if isinstance(self.tags, str):
            raise TypeError(f"tags must be a list, such as [{self.tags!r}]")
        if not 1 <= self.ngram_range[0] <= self.ngram_range[1]:
            raise ValueError(f"ngram_range must be like (1, 2), not {self.ngram_range}")

    def _annotated(self, text: Text) -> Document:
        """A document keeps its words and annotation; what it lacks is added to a copy."""
        steps = [STEPS[self.form]] + ["pos"] * (self.tags is not None)
        if isinstance(text, str):
            return process(str(text), steps, self.lang)
        text = text if isinstance(text, Document) else _as_document(text)
        lacks_tags = self.tags is not None and not all(word.upos or word.xpos for word in text)
        if lacks_tags or None in self._forms(text):
            return process(text.copy(), steps, self.lang)
        return text

    def _forms(self, doc: Document) -> list[Any]:
        if self.form == "stem":
            return [word.stem for word in doc]
        return doc.column("norm" if self.form == "word" else "lemma")

    def _words(self, doc: Document, own_stop_words: set[str]) -> list[str]:
        stop_words: Collection[str] = own_stop_words
        if self.stop_words is True:
            model = doc.model or process("", ["sentencize"], self.lang).model
            stop_words = model.language.stop_words
        kept = []
        columns = doc.column("norm"), self._forms(doc), doc.column("upos"), doc.column("xpos")
        for word, form, upos, xpos in zip(*columns, strict=True):
            if (
                word.lower().replace("’", "'") not in stop_words
                and (self.tags is None or upos in self.tags or xpos in self.tags)
                and (self.punctuation or not _is_punctuation(word))
            ):
                kept.append(form.lower() if self.lowercase else form)
        return kept


class TfIdf(BagOfWords):
    """A bag of words weighted by scikit-learn's TfidfVectorizer, whose options it adds."""

    def __init__(
        self,
        lang: str = "en",
        *,
        form: str = "word",
        lowercase: bool = True,
        stop_words: bool | Collection[str] | None = False,
        tags: Collection[str] | None = None,
        punctuation: bool = False,
        ngram_range: tuple[int, int] = (1, 1),
        min_df: float = 1,
        max_df: float = 1.0,
        max_features: int | None = None,
        binary: bool = False,
        norm: str | None = "l2",
        use_idf: bool = True,
        smooth_idf: bool = True,
        sublinear_tf: bool = False,
    ) -> None:
        # scikit-learn reads the options from the signature, so all are spelt out again.
        super().__init__(
            lang,
            form=form,
            lowercase=lowercase,
            stop_words=stop_words,
            tags=tags,
            punctuation=punctuation,
            ngram_range=ngram_range,
            min_df=min_df,
            max_df=max_df,
            max_features=max_features,
            binary=binary,
        )
        self.norm, self.use_idf = norm, use_idf
        self.smooth_idf, self.sublinear_tf = smooth_idf, sublinear_tf

    @property
    def idf_(self) -> Any:
        return self.vectorizer_.idf_

    def _vectorizer(self, **options: Any) -> Any:
        return counting.TfidfVectorizer(
            **options,
            norm=self.norm,
            use_idf=self.use_idf,
            smooth_idf=self.smooth_idf,
            sublinear_tf=self.sublinear_tf,
        )


def _as_document(span: Span) -> Document:
    """The span's words, with the annotation that terms are made of."""
    columns = {name: [getattr(word, name) for word in span] for name in ("lemma", "upos", "xpos")}
    doc = Document.from_words([map(str, span)], **columns)
    doc.model, doc.stems = span.doc.model, span.doc.stems and span.doc.stems[span.first : span.stop]
    return doc


def _is_punctuation(word: str) -> bool:
    return not word.isalnum() and all(category(char).startswith("P") for char in word)
