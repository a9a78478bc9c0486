import random

import pytest

from nlptools.core.document import Document
from nlptools.exchange import to_spacy
from nlptools.matching import DependencyMatcher
from nlptools.matching.trees import RELATIONS

ANCHOR = {"RIGHT_ID": "verb", "RIGHT_ATTRS": {"DEP": "ROOT"}}


def node(left, relation, name, **attributes):
    return {"LEFT_ID": left, "REL_OP": relation, "RIGHT_ID": name, "RIGHT_ATTRS": attributes}


def find(pattern, target):
    matcher = DependencyMatcher()
    matcher.add("X", [pattern])
    return matcher(target)


def test_subject_verb_object():
    doc = Document.from_words(
        [["Oh"], ["Cats", "eat", "fresh", "fish", "."]],
        head=[0, 2, 2, 4, 2, 2],
        deprel=["root", "nsubj", "root", "amod", "obj", "punct"],
    )
    pattern = [ANCHOR, node("verb", ">", "who", DEP="nsubj"), node("verb", ">", "what", DEP="obj")]
    [match] = find(pattern, doc)
    assert (match.text, match.label) == ("Cats eat fresh fish", "X")
    assert match.words == {"verb": doc[2], "who": doc[1], "what": doc[4]}
    assert find(pattern, doc.sentences[1]) == [match]
    assert find(pattern, doc[:4]) == find(pattern, doc[2:]) == []


def random_heads(rng, words):
    """Arcs may cross."""
    order = rng.sample(words, len(words))
    heads = {word: rng.choice(order[: max(1, i)]) for i, word in enumerate(order)}
    return [heads[word] for word in words]


def test_against_spacy():
    spacy = pytest.importorskip("spacy")
    vocab, rng, n_matches = spacy.blank("en").vocab, random.Random(0), 0
    for _ in range(1000):
        doc = Document.from_words(
            [rng.choices("abc", k=7), rng.choices("abc", k=5)],
            head=random_heads(rng, range(7)) + random_heads(rng, range(7, 12)),
            deprel=["dep"] * 12,
        )
        copy = to_spacy(doc, vocab)
        assert [sentence.start for sentence in copy.sents] == [0, 7]
        if [(t.left_edge.i, t.right_edge.i) for t in copy if t.head == t] != [(0, 6), (7, 11)]:
            continue  # with many crossing arcs spaCy can lose the edge of a tree
        pattern = [{"RIGHT_ID": "0", "RIGHT_ATTRS": {}}]
        for i in range(1, rng.randint(2, 4)):
            relation, texts = rng.choice(list(RELATIONS)), {"IN": rng.sample("abc", 2)}
            pattern.append(node(str(rng.randrange(i)), relation, str(i), TEXT=texts))
        theirs = spacy.matcher.DependencyMatcher(vocab)
        theirs.add("X", [pattern])
        expected = sorted(words for _, words in theirs(copy))
        found = [[word.i for word in match.words.values()] for match in find(pattern, doc)]
        assert sorted(found) == expected, pattern
        n_matches += len(found)
    assert n_matches > 1000


def test_a_dead_end_is_not_tried_in_every_combination():
    doc = Document.from_words([["a"] * 200], head=[0] * 200, deprel=["root"] + ["dep"] * 199)
    children = [node("verb", ">", str(i)) for i in range(20)]
    assert find([ANCHOR, *children, node("verb", ">", "last", TEXT="b")], doc) == []


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ([node("a", ">", "b")], "node 1 must have"),
        ([ANCHOR, ANCHOR], "node 2 must have"),
        ([ANCHOR, node("noun", ">", "b")], "none of the earlier"),
        ([ANCHOR, node("verb", ">", "verb")], "new name"),
        ([ANCHOR, node("verb", "->", "b")], "REL_OP"),
        ([ANCHOR, node("verb", ">", "b", OP="?")], "no OP"),
    ],
)
def test_bad_patterns(pattern, message):
    with pytest.raises(ValueError, match=message):
        DependencyMatcher().add("X", [pattern])


def test_documents_without_trees():
    assert find([ANCHOR], Document("")) == []
    with pytest.raises(ValueError, match="run the step 'parse'"):
        find([ANCHOR], Document.from_words([["a"]]))
    with pytest.raises(ValueError, match="cycle"):
        find([ANCHOR], Document.from_words([["a", "b"]], head=[1, 0], deprel=["dep", "dep"]))
