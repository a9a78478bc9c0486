import random

import pytest

from nlptools.core.document import Document
from nlptools.exchange import to_spacy
from nlptools.matching import PhraseMatcher

WORDS = ["new", "New", "York", "york", "Über", "über"]


def triples(spans):
    return [(span.first, span.stop, span.label) for span in spans]


@pytest.mark.parametrize("attr", ["text", "lower", "lemma"])
def test_against_spacy(attr):
    spacy = pytest.importorskip("spacy")
    vocab, rng = spacy.blank("en").vocab, random.Random(0)

    def random_document(size):
        return Document.from_words([rng.choices(WORDS, k=size)], lemma=rng.choices(WORDS, k=size))

    for _ in range(50):
        ours, theirs = PhraseMatcher(attr=attr), spacy.matcher.PhraseMatcher(vocab, attr=attr)
        for label in "XY":
            phrases = [random_document(rng.randint(1, 4)) for _ in range(10)]
            ours.add(label, phrases)
            theirs.add(label, [to_spacy(phrase, vocab) for phrase in phrases])
        doc = random_document(40)
        expected = [(s.start, s.end, s.label_) for s in theirs(to_spacy(doc, vocab), as_spans=True)]
        assert triples(ours(doc)) == sorted(expected)


def test_many_phrases_against_brute_force():
    rng, numbers = random.Random(1), [str(number) for number in range(40)]
    phrases = {tuple(rng.choices(numbers, k=rng.randint(2, 5))) for _ in range(20_000)}
    words = rng.choices(numbers, k=3000)
    matcher, doc = PhraseMatcher(), Document.from_words([words])
    matcher.add("X", phrases)
    ranges = [(i, j) for i in range(3000) for j in range(i + 1, min(i + 5, 3000) + 1)]
    expected = [(i, j, "X") for i, j in ranges if tuple(words[i:j]) in phrases]
    assert triples(matcher(doc)) == expected
    assert triples(matcher(doc[10:90])) == [m for m in expected if m[0] >= 10 and m[1] <= 90]


def test_every_form_of_a_phrase():
    doc = Document.from_words([["In", "NEW", "York", "u\u0308ber", "Nacht"]])
    matcher = PhraseMatcher(attr="LOWER")
    matcher.add("X", ["new  york", ["Über", "nacht"], doc[:1], doc])
    assert [span[0].text for span in matcher(doc)] == ["In", "In", "NEW", "u\u0308ber"]


def test_a_pipeline_splits_strings():
    def nlp(text):
        return Document.from_words([text.replace("'", " '").split()])

    matcher = PhraseMatcher(nlp)
    matcher.add("X", ["Ann's"])
    assert triples(matcher(nlp("at Ann's"))) == [(1, 3, "X")]


def test_mistakes():
    with pytest.raises(ValueError, match="attr must be"):
        PhraseMatcher(attr="colour")
    with pytest.raises(TypeError, match="list of patterns"):
        PhraseMatcher().add("X", "New York")
    for phrase, message in (" ", "empty"), ([1], "list of words"), ("Ann's", "cannot tell"):
        with pytest.raises(ValueError, match=message):
            PhraseMatcher().add("X", [phrase])
    with pytest.raises(ValueError, match="lemmatization"):
        PhraseMatcher(attr="lemma").add("X", [Document.from_words([["dogs"]])])


def test_lower_case_phrases_match_however_their_case_splits_them(english):
    matcher = PhraseMatcher(english, attr="lower")
    matcher.add("NAME", ["st. louis", "c++", "Dr. Smith"])
    found = matcher(english("Dr. Smith taught C++ in St. Louis."))
    assert [span.text for span in found] == ["Dr. Smith", "C++", "St. Louis"]
