"""The token matcher, against brute force and against spaCy."""

import pickle
import random
import re
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from nlptools.core.document import Document
from nlptools.exchange import to_spacy
from nlptools.matching import Matcher

WORDS = ["a", "A", "the", "The", "DOG", "Über", "über", "12", "3.5", "ten", ",", "€", "ΟΔΟΣ", "İz"]
TAGS = ["NOUN", "VERB", "DET"]
FEATS = ["_", "Case=Nom", "Case=Nom|Number=Sing", "Case=Acc,Nom|Number=Plur"]
FLAGS = "IS_ALPHA IS_ASCII IS_DIGIT IS_LOWER IS_UPPER IS_TITLE IS_PUNCT IS_CURRENCY LIKE_NUM"


def find(pattern, target, **options):
    matcher = Matcher()
    matcher.add("X", [pattern], **options)
    return [(span.first, span.stop) for span in matcher(target)]


def letters(text):
    return Document.from_words([list(text)])


def without_overlaps(ranges, order):
    kept = []
    for first, stop in sorted(ranges, key=order):
        if all(stop <= other[0] or other[1] <= first for other in kept):
            kept.append((first, stop))
    return sorted(kept)


def test_against_regular_expressions():
    rng = random.Random(0)
    operators = ["", "", "?", "*", "+", "!", "{2}", "{1,3}", "{2,}", "{,2}"]
    for _ in range(1000):
        text = "".join(rng.choices("abc", k=rng.randint(0, 16)))
        size = rng.randint(1, 5)
        parts = [(rng.sample("abc", rng.randint(1, 3)), rng.choice(operators)) for _ in range(size)]
        pattern = [{"TEXT": {"IN": chars}, "OP": op or "1"} for chars, op in parts]
        expression = re.compile(
            "".join(f"[^{''.join(c)}]" if op == "!" else f"[{''.join(c)}]{op}" for c, op in parts)
        )
        ranges = [(i, j) for i in range(len(text)) for j in range(i + 1, len(text) + 1)]
        expected = [pair for pair in ranges if expression.fullmatch(text, *pair)]
        doc = letters(text)
        assert find(pattern, doc) == expected
        first = without_overlaps(expected, lambda pair: (pair[0], -pair[1]))
        assert find(pattern, doc, greedy="FIRST") == first
        longest = without_overlaps(expected, lambda pair: (pair[0] - pair[1], pair[0]))
        assert find(pattern, doc, greedy="LONGEST") == longest
        assert find(pattern, doc[2:9]) == [(i, j) for i, j in expected if i >= 2 and j <= 9]


def random_token(rng):
    choices = [
        {"ORTH": rng.choice(WORDS)},
        {"LOWER": rng.choice(WORDS).lower()},
        {"LOWER": {rng.choice(["IN", "NOT_IN"]): rng.sample(WORDS, 4)}},
        {"LEMMA": {"IN": rng.sample(WORDS, 5)}},
        {"TEXT": {"REGEX": rng.choice(["^[A-Z]", "e", r"\d$"])}},
        {"POS": rng.choice(TAGS)},
        {"POS": {"NOT_IN": [rng.choice(TAGS)]}},
        {"MORPH": rng.choice(FEATS[1:])},
        {"MORPH": {rng.choice(["IS_SUBSET", "IS_SUPERSET", "INTERSECTS"]): ["Case=Nom"]}},
        {"LENGTH": {rng.choice(["==", "!=", ">=", "<"]): rng.randint(1, 4)}},
        {"SHAPE": rng.choice(["Xxx", "d.d", "x"])},
        {rng.choice([*FLAGS.split(), "IS_SENT_START"]): True},
        {rng.choice(FLAGS.split()): False},
    ]
    token = {k: v for part in rng.sample(choices, rng.randint(0, 2)) for k, v in part.items()}
    return {**token, "OP": rng.choice("?*+!")} if rng.random() < 0.5 else token


def test_against_spacy():
    spacy = pytest.importorskip("spacy")
    vocab, rng = spacy.blank("en").vocab, random.Random(1)
    for _ in range(300):
        doc = Document.from_words(
            [rng.choices(WORDS, k=6), rng.choices(WORDS, k=6)],
            lemma=rng.choices(WORDS, k=12),
            upos=rng.choices(TAGS, k=12),
            feats=rng.choices(FEATS, k=12),
        )
        ours, theirs = Matcher(), spacy.matcher.Matcher(vocab)
        for label in "XY":
            patterns = [[random_token(rng) for _ in range(rng.randint(1, 3))] for _ in range(2)]
            greedy = rng.choice([None, None, "FIRST", "LONGEST"])
            ours.add(label, patterns, greedy=greedy)
            theirs.add(label, patterns, greedy=greedy)
        expected = {(s.start, s.end, s.label_) for s in theirs(to_spacy(doc, vocab), as_spans=True)}
        assert [(s.first, s.stop, s.label) for s in ours(doc)] == sorted(expected)


def test_patterns_that_defeat_backtracking():
    doc = letters("a" * 50_000 + "b")
    assert len(find([*[{"OP": "?"}] * 20, {"TEXT": "b"}], doc)) == 21
    assert find([{"TEXT": "c"}, *[{"OP": "*"}] * 20], doc) == []
    assert len(find([{"TEXT": "a"}, {"OP": "*"}, {"TEXT": "b"}], doc)) == 50_000
    for greedy in "FIRST", "LONGEST":
        assert find([{"OP": "+"}], doc, greedy=greedy) == [(0, 50_001)]
    with pytest.raises(ValueError, match="greedy"):
        find([{"OP": "+"}], doc)


def test_many_predicates_keep_their_answers_apart():
    matcher, numbers = Matcher(), [str(number) for number in range(50)]
    for number in numbers:
        matcher.add(number, [[{"TEXT": {"REGEX": f"^{number}$"}}]])
    assert [span.label for span in matcher(Document.from_words([numbers] * 2))] == numbers * 2


def test_words_are_compared_in_their_normal_form():
    doc = Document.from_words([["u\u0308ber", "über", "ü\u00adber"]])
    assert len(find([{"TEXT": "über"}], doc)) == len(find([{"LOWER": "u\u0308ber"}], doc)) == 3


def test_attributes_of_our_own():
    words = ["dreiundzwanzig", "Berliner", "www.example.org", "a@example.org"]
    doc = Document.from_words([words], entity=["O", "B-LOCderiv", "O", "O"])
    doc.stems = ["drei", "berlin", "w", "a"]
    for i, token in enumerate(
        [{"LIKE_NUM": True}, {"ENT_TYPE": "LOC"}, {"LIKE_URL": True}, {"LIKE_EMAIL": True}]
    ):
        assert find([token], doc) == [(i, i + 1)]
    assert find([{"STEM": "berlin", "ENT_IOB": "B"}], doc) == [(1, 2)]


def test_stop_words_follow_the_language_of_each_document():
    matcher, doc = Matcher(), Document.from_words([["the", "der"]])
    matcher.add("X", [[{"IS_STOP": True}]])
    for code, expected in ("en", "the"), ("de", "der"):
        doc.model = SimpleNamespace(language=SimpleNamespace(code=code, stop_words={expected}))
        assert [span.text for span in matcher(doc)] == [expected]


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ([], "one or more dicts"),
        ({"TEXT": "a"}, "one or more dicts"),
        (["a"], "described by a dict"),
        ([{"COLOUR": "a"}], "unknown attribute 'COLOUR'"),
        ([{"TEXT": ["a"]}], "TEXT is a string"),
        ([{"TEXT": {"IN": "ab"}}], "takes a list"),
        ([{"TEXT": {"FUZZY": "a"}}], "unknown operator"),
        ([{"TEXT": {"REGEX": "("}}], "bad regular expression"),
        ([{"TEXT": {">": 1}}], "does not apply"),
        ([{"IS_ALPHA": "yes"}], "True or False"),
        ([{"OP": "**"}], "OP must be"),
        ([{"OP": "{3,2}"}], "must rise"),
        ([{"OP": "{999999999,}"}], "at most"),
    ],
)
def test_a_bad_pattern_is_named_and_nothing_is_added(pattern, message):
    matcher = Matcher()
    with pytest.raises(ValueError, match=f"pattern 2 of 'X': .*{message}"):
        matcher.add("X", [[{}], pattern])
    assert "X" not in matcher


@pytest.mark.parametrize(
    ("name", "step"),
    [("POS", "pos"), ("LEMMA", "lemmatization"), ("DEP", "parse"), ("ENT_TYPE", "ner")],
)
def test_a_missing_step_is_named(name, step):
    with pytest.raises(ValueError, match=f"run the step '{step}'"):
        find([{name: "x"}], letters("a"))
    assert find([{name: "x"}], Document("")) == []


def test_a_string_cannot_be_searched():
    with pytest.raises(TypeError, match="Document or a Span"):
        find([{}], "a text")


def test_adding_removing_and_copying():
    matcher, doc = Matcher(), letters("ab")
    assert matcher(doc) == []
    matcher.add("A", [[{"TEXT": "a"}]])
    matcher.add("B", [[{"TEXT": {"REGEX": "b"}}]])
    assert [span.label for span in matcher(doc)] == ["A", "B"]
    copy = pickle.loads(pickle.dumps(matcher))
    matcher.remove("A")
    assert [span.label for span in matcher(doc)] == ["B"]
    assert (len(matcher), len(copy(doc))) == (1, 2)


def test_threads_share_a_matcher():
    rng = random.Random(2)
    docs = [Document.from_words([[str(rng.random()) for _ in range(2000)]]) for _ in range(16)]
    pattern = [{"TEXT": {"REGEX": "[1-4]$"}, "OP": "+"}]
    matcher = Matcher()
    matcher.add("X", [pattern])
    with ThreadPoolExecutor(8) as pool:
        found = [[(s.first, s.stop) for s in spans] for spans in pool.map(matcher, docs)]
    assert found == [find(pattern, doc) for doc in docs]
