"""BagOfWords and TfIdf."""

import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from nlptools.classification.vectorizers import BagOfWords, TfIdf
from nlptools.core.document import Document

TEXTS = ["The dogs bark at dogs", "A cat purrs", "The dog barks", "Two cats purr at the cat"]


def terms(vectorizer, text):
    return next(vectorizer.terms([text]))


@pytest.mark.parametrize(
    ("ours", "theirs", "options"),
    [
        (BagOfWords, CountVectorizer, {}),
        (BagOfWords, CountVectorizer, {"binary": True, "min_df": 2, "lowercase": False}),
        (TfIdf, TfidfVectorizer, {"ngram_range": (1, 3)}),
        (TfIdf, TfidfVectorizer, {"sublinear_tf": True, "smooth_idf": False, "norm": "l1"}),
        (TfIdf, TfidfVectorizer, {"use_idf": False, "max_df": 0.5, "max_features": 4}),
    ],
)
def test_the_weights_are_scikit_learns(ours, theirs, options):
    ours, theirs = ours(**options).fit(TEXTS), theirs(token_pattern=r"\S+", **options).fit(TEXTS)
    assert list(ours.get_feature_names_out()) == list(theirs.get_feature_names_out())
    texts = [*TEXTS, "", "an unseen cat"]
    assert np.allclose(ours.transform(texts).toarray(), theirs.transform(texts).toarray())


def test_forms_and_filters():
    text = "The children were eating apples."
    assert terms(BagOfWords(punctuation=True), text)[-2:] == ["apples", "."]
    assert terms(BagOfWords(form="lemma"), text) == ["the", "child", "be", "eat", "apple"]
    assert terms(BagOfWords(form="stem", stop_words=True), text) == ["children", "eat", "appl"]
    assert terms(BagOfWords(tags=["NOUN", "DT"]), text) == ["the", "children", "apples"]
    assert terms(BagOfWords(stop_words=["THE", "were"]), text) == ["children", "eating", "apples"]
    assert terms(BagOfWords("de", stop_words=True), "Der Hund ist im Haus.") == ["hund", "haus"]


def test_documents_keep_their_annotation():
    doc = Document.from_words([["New York", "sleeps"]], upos=["X", "VERB"], lemma=["NYC", "nap"])
    assert terms(BagOfWords(form="lemma", tags=["X"]), doc) == ["nyc"]
    assert terms(BagOfWords(form="stem"), doc)[1] == "sleep"
    assert doc[1].stem is None


def test_grid_search_clone_and_pickle():
    pipeline = make_pipeline(TfIdf(stop_words=True), LogisticRegression())
    search = GridSearchCV(pipeline, {"tfidf__form": ["word", "stem"]}, cv=2, error_score="raise")
    search.fit(TEXTS, ["dog", "cat"] * 2)
    assert list(pickle.loads(pickle.dumps(search)).predict(["barking", "purring"])) == [
        "dog",
        "cat",
    ]
    with pytest.raises(NotFittedError):
        clone(search.best_estimator_[0]).transform(TEXTS)


@pytest.mark.parametrize(
    "options", [{"form": "x"}, {"stop_words": "english"}, {"tags": "NOUN"}, {"ngram_range": (2, 1)}]
)
def test_bad_options(options):
    with pytest.raises((TypeError, ValueError), match=next(iter(options))):
        BagOfWords(**options).fit(TEXTS)
