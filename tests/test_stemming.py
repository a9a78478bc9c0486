import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest

from nlptools.core.document import Document
from nlptools.lang.language import language
from nlptools.preprocessing.stemming import Stemmer


def stems(stemmer, text):
    return [word.stem for word in stemmer(Document.from_words([text.split()]))]


@pytest.mark.parametrize(
    ("algorithm", "text", "expected"),
    [
        ("porter", "Generously running s", "gener run s"),
        ("english", "Generously running dog’s", "generous run dog"),
        ("EN", "cabbages", "cabbag"),
        ("de", "Häuser Ha\u0308user", "haus haus"),
        ("english", "A\ud800 cats", "a\ud800 cat"),
        ("english", "", ""),
    ],
)
def test_stems(algorithm, text, expected):
    assert stems(Stemmer(algorithm), text) == expected.split()


@pytest.mark.parametrize("algorithm", ["klingon", "", "türkçe"])
def test_an_unknown_algorithm_lists_the_known_ones(algorithm):
    with pytest.raises(ValueError, match="porter"):
        Stemmer(algorithm)


def test_a_pickled_stemmer_serves_many_threads():
    stemmer = pickle.loads(pickle.dumps(Stemmer("porter")))
    texts = [f"walk{'a' * size}ked talking " * 50 for size in range(40)]
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda text: stems(stemmer, text), texts))
    assert results == [[f"walk{'a' * size}k", "talk"] * 50 for size in range(40)]


@pytest.mark.parametrize(("code", "words"), [("en", {"the", "n't", "'s"}), ("de", {"der", "für"})])
def test_stop_words_are_lower_case_function_words(code, words):
    stop_words = language(code).stop_words
    assert words <= stop_words
    assert all(word.split() == [word.lower()] for word in stop_words)
